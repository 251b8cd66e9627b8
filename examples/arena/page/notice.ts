// The card in the middle of the page that says why there is no game.
import { type CloseCause, ConnectionError } from "retick";
import { byId, setText } from "./dom.ts";

const TITLES: Partial<Record<CloseCause, string>> = {
  unreachable: "Cannot reach the server",
  lost: "Connection lost",
  shuttingDown: "The server has stopped",
  incompatible: "This page and the server are different versions",
  full: "This room is full",
  timedOut: "The connection timed out",
  tooSlow: "This device could not keep up",
  roomFailed: "The room has failed",
};

const ADVICE: Partial<Record<CloseCause, string>> = {
  full: "Add ?room=another to the address to open a new one.",
  incompatible: "Reload to get the current page.",
  tooSlow: "Add ?quality=low to the address for simpler graphics.",
};

const sentence = (text: string) =>
  text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<=[^.!?])$/, ".");

export function showFailure(error: unknown): void {
  const cause = error instanceof ConnectionError ? error.code : undefined;
  const message = sentence(error instanceof Error ? error.message : String(error));
  setText("notice-title", (cause && TITLES[cause]) ?? "The arena cannot run");
  setText("notice-text", `${message} ${(cause && ADVICE[cause]) ?? ""}`.trim());
  const retry = byId("retry", HTMLButtonElement);
  retry.onclick = () => location.reload();
  retry.hidden = false;
  byId("notice", HTMLElement).hidden = false;
}

export function hideNotice(): void {
  byId("notice", HTMLElement).hidden = true;
}
