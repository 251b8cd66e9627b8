// Comparing and cutting replays.
#include <gmock/gmock.h>

#include "replay/cut.hpp"
#include "replay/diff.hpp"
#include "replay/playback.hpp"
#include "tests/replay/recordings.hpp"

namespace retick::test {
namespace {

using testing::HasSubstr;

Result<std::unique_ptr<Rules>> find_marbles(const ReplayHeader& /*header*/) {
  return make_marbles();
}

replay::Comparison compared(const Chunks& left, const Chunks& right) {
  Opened ours(left);
  Opened theirs(right);
  return *replay::diff_replays(ours.reader, theirs.reader, find_marbles);
}

std::string told(const std::optional<replay::Finding>& finding) {
  if (!finding) {
    return "nothing";
  }
  const Difference& d = finding->difference;
  return std::to_string(finding->tick) + " " + d.record + " " + d.key + " " + d.field + ": " +
         d.left + " | " + d.right;
}

TEST(ReplayDiff, TheSameMatchAgreesOverTheTicksThatBothHave) {
  const replay::Comparison found = compared(record(400), record(350));
  EXPECT_EQ(found.parted, std::nullopt);
  EXPECT_EQ(told(found.frame), "nothing");
  EXPECT_EQ(found.last, 350);
}

TEST(ReplayDiff, AnotherInputIsNamedWithWhatItDid) {
  const replay::Comparison found =
      compared(record(400), record(400, {.crates = 1}, [](Tick tick, Frame& frame) {
                 frame.inputs[0] = tick == 360 ? 100 : frame.inputs[0];
               }));
  EXPECT_EQ(told(found.frame), "361 input player 0 move: (10, 0) | (100, 0)");
  EXPECT_EQ(found.parted, 361);
  EXPECT_THAT(told(found.state), testing::StartsWith("361 $"));
}

TEST(ReplayDiff, AReplayThatCannotBeReproducedIsComparedAtTheNextKeyframe) {
  Backdoor backdoor{.glitch_at = 290};
  const replay::Comparison found =
      compared(record(310), record(310, {.crates = 1, .backdoor = &backdoor}));
  EXPECT_EQ(told(found.frame), "nothing");
  EXPECT_EQ(found.parted, 291);
  EXPECT_THAT(found.cause, HasSubstr("tick 291 does not give its recorded hash"));
  EXPECT_THAT(told(found.state), testing::StartsWith("300 $"));
}

TEST(ReplayDiff, AClientsSnapshotIsComparedAtItsOwnTick) {
  Opened opened(record(400));
  const auto compare = [&](const Match& match) {
    return replay::diff_snapshot(opened.reader, match.save(), find_marbles);
  };
  EXPECT_EQ(compare(match_at(333))->parted, std::nullopt);
  Backdoor backdoor{.glitch_at = 332};
  EXPECT_THAT(told(compare(match_at(333, {.crates = 1, .backdoor = &backdoor}))->state),
              testing::StartsWith("333 $motion 1:1 position: ("));
  EXPECT_THAT(compare(match_at(401)).error().message,
              HasSubstr("not among the replay's ticks 0-400"));
}

std::pair<replay::Cut, Chunks> cut_out(const Chunks& chunks, std::unique_ptr<Rules> rules,
                                       Tick first, Tick last) {
  Opened opened(chunks);
  Chunks part;
  const replay::Cut cut =
      *replay::cut(opened.reader, std::move(rules), first, last, [&](const replay::Chunk& chunk) {
        part.push_back(chunk);
        return Status{};
      });
  return {cut, part};
}

TEST(ReplayCut, WithTheRulesItIsExactAndWithoutThemItTakesWholeSeconds) {
  const Chunks chunks = record(1000);
  for (const bool exact : {true, false}) {
    const auto [cut, part] = cut_out(chunks, exact ? make_marbles() : nullptr, 310, 700);
    const Opened opened(part);
    EXPECT_EQ(opened.reader.first_tick(), exact ? 310 : 300);
    EXPECT_EQ(opened.reader.last_tick(), exact ? 700 : 720);
    EXPECT_EQ(cut.last, opened.reader.last_tick());
    EXPECT_EQ(cut.notice.empty(), exact);
    EXPECT_EQ(opened.reader.header().started_unix_ms, 1234 + cut.first * 1000 / 60);
    EXPECT_EQ(verdict(opened.file), "verified");
    EXPECT_EQ(compared(chunks, part).parted, std::nullopt);
  }
  EXPECT_EQ(verdict(file_of(cut_out(chunks, make_marbles(), 1000, 1000).second)), "verified");
  EXPECT_EQ(verdict(file_of(cut_out(chunks, nullptr, 300, 600).second)), "verified");
}

TEST(ReplayCut, ADesyncIsKeptAsItWasRecorded) {
  Backdoor backdoor{.glitch_at = 350};
  const auto [cut, part] =
      cut_out(record(500, {.crates = 1, .backdoor = &backdoor}), make_marbles(), 320, 400);
  EXPECT_THAT(cut.notice, HasSubstr("tick 351 does not give its recorded hash"));
  EXPECT_THAT(verdict(file_of(part)), HasSubstr("tick 351 does not give its recorded hash"));
}

}  // namespace
}  // namespace retick::test
