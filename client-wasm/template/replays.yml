# Checks that the game gives the same bits on every kind of machine. Bots play one match, and it is
# verified together with any replays that you keep in tests/. One that a change to the rules is
# meant to alter must be recorded again.
name: Replays
on: [push, pull_request]
permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install
      - run: npm run check
      - run: npx retick build
      - run: mkdir -p tests && npx retick match --game dist/game.retick --record tests/bots.replay
      - uses: actions/upload-artifact@v4
        with:
          name: recorded
          path: |
            dist/game.retick
            tests/bots.replay

  verify:
    needs: record
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm install
      - uses: actions/download-artifact@v4
        with:
          name: recorded
      - run: npx retick replay verify tests --game dist/game.retick
