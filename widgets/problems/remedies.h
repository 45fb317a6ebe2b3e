#pragma once

#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

/// How the window presents each kind of problem, and where it leads.
namespace topicscope {

enum class Remedy { Records, Skip, Lag, Members, Transactions, Broker, Elect, TidyUp, Plan, Keys, Chart, Connector };

/// The remedies that this connection can offer.
std::vector<Remedy> remediesFor(const Problem& problem, const Workspace& workspace);
QString remedyTitle(Remedy remedy);

Tone toneOf(Severity severity);
/// A symbol, so that colour is not the only signal.
QString severityMark(Severity severity);

} // namespace topicscope
