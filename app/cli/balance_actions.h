#pragma once

#include "app/cli/command.h"
#include "models/balance/planner.h"

namespace topicscope::cli {

struct BalanceArguments {
    ConnectionArguments connection;
    QString planFile;
    QString snapshotFile;
    QString snapshotToSave;
    QString planToExecute;
    Goal goal;
    std::optional<std::int64_t> throttle;
    bool json = false;
};

// The actions of `balance`. Each blocks, and returns the exit code.

/// Serves --plan and --save-snapshot. `connection` is null with --snapshot.
int planBalance(const BalanceArguments& given, const Connection* connection, const std::stop_token& stop);
int executePlan(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int resumeMoves(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int cancelMoves(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int forgetThrottles(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int pauseMoves(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int changeThrottle(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int printMoveStatus(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
int electLeaders(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop);
/// Says so on stderr if the cluster has a job that was interrupted.
void mentionInterruptedJob(const QString& clusterId);

} // namespace topicscope::cli
