#pragma once

#include "models/cluster/moves.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

Result<OngoingMoves> listMoves(wire::Client& client, const wire::Wait& wait);
std::unique_ptr<ReplicaMover> createReplicaMover(wire::SharedWire client);

} // namespace topicscope::kafka
