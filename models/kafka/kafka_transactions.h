#pragma once

#include "models/cluster/transactions.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

std::unique_ptr<TransactionAdmin> createTransactionAdmin(wire::SharedWire client);

} // namespace topicscope::kafka
