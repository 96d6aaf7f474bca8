#include "kernels/sequence/replay.h"

namespace grundy {

class Replay::Cursor {};

Replay::Replay(const Game& game, const SequenceState& state, Archive& archive, Settings settings)
    : game_(game), state_(state), archive_(archive), settings_(std::move(settings)) {}

Replay::~Replay() = default;

void Replay::read(Heap first, std::span<Value> values) { archive_.read(first, values); }

}  // namespace grundy
