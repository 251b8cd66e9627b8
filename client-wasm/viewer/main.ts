// The replay viewer: takes files from the command, a drop or a dialog, and shows one at a time.
import { type Game, loadGame, playReplay, type Replay, readReplay } from "../src/index.ts";
import { byId, messageOf, showNotices } from "./dom.ts";
import { Stage } from "./stage.ts";
import { watch } from "./watch.ts";

const stage = new Stage(byId("view"));
/** What the page has to say, besides the replay's own warnings. */
const problems: string[] = [];
let file: File | undefined;
/** A game that was given beside the replay. */
let ownGame: Game | undefined;
let watching: AbortController | undefined;
let queue = Promise.resolve();

async function isGame(given: File): Promise<boolean> {
  return /^(\0asm|RTKG)/.test(await given.slice(0, 4).text());
}

/** The replay, and why its own rules did not load, if they did not. */
async function play(replayFile: File): Promise<[Replay<unknown>, string[]]> {
  const { header, bundle } = await readReplay(replayFile);
  try {
    const game = ownGame?.name === header.game ? ownGame : bundle && (await loadGame(bundle));
    return [await playReplay<unknown>(replayFile, game), []];
  } catch (error) {
    const replay = await playReplay<unknown>(replayFile);
    return [replay, [`its rules do not load: ${messageOf(error)}`]];
  }
}

async function take(files: File[]): Promise<void> {
  let current = file;
  try {
    let next = file;
    for (current of files) {
      if (await isGame(current)) ownGame = await loadGame(await current.arrayBuffer());
      else next = current;
    }
    current = next;
    if (!current) return showNotices(ownGame ? [`now drop a replay of ${ownGame.name}`] : []);
    const [replay, notices] = await play(current);
    file = current;
    watching?.abort();
    watching = new AbortController();
    problems.splice(0, problems.length, ...notices);
    document.title = `${file.name} · Retick replay`;
    document.body.classList.remove("empty");
    watch(replay, stage, problems, watching.signal);
    Object.assign(globalThis, { replay });
  } catch (error) {
    problems.splice(0, problems.length, `${current?.name}: ${messageOf(error)}`);
    showNotices(problems);
  }
}

function offer(files: File[]): void {
  queue = queue.then(() => take(files));
}

/** A page that is not served by `retick replay view` gets nothing. */
async function served(path: string): Promise<File[]> {
  const response = await fetch(path, { cache: "no-store" }).catch(() => undefined);
  const name = response?.headers.get("X-File-Name");
  return response && name ? [new File([await response.blob()], decodeURIComponent(name))] : [];
}

const chooser = byId<HTMLInputElement>("files");
chooser.addEventListener("change", () => {
  offer([...(chooser.files ?? [])]);
  chooser.value = "";
});
for (const button of document.querySelectorAll(".open")) {
  button.addEventListener("click", () => chooser.click());
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  offer([...(event.dataTransfer?.files ?? [])]);
});
queue = Promise.all([served("game"), served("replay")]).then((files) => take(files.flat()));
