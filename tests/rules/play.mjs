// What `retick match --hashes` does, for Node and for pages. It must stay one closed function.
export async function playBots({ library, bundle, ticks, rollback }) {
  const { loadGame, simulate } = await import(library);
  const game = await loadGame(bundle);
  const match = await simulate(game);
  const hashes = [];
  for (let slot = 0; slot < game.maxPlayers; slot++) match.join();
  for (let tick = 0; tick < ticks; tick++) {
    if (rollback && tick % 4 === 3) {
      match.step(2);
      for (const slot of match.slots) match.setInput(slot, {});
      match.step();
      match.rewind(tick);
    }
    for (const slot of match.slots) match.playBot(slot);
    match.step();
    hashes.push(match.hash().toString(16).padStart(16, "0"));
  }
  return hashes;
}
