#pragma once

#include "widgets/connections/pages.h"
#include "widgets/problems/remedies.h"

namespace topicscope {

class Banner;

/// Opens the page or the dialog that a problem's button names. `messages` gets the outcome of a change.
void followRemedy(PageHost& host, Remedy remedy, const Problem& problem, Banner* messages);

} // namespace topicscope
