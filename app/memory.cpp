#include "app/memory.h"

#include "models/base/task.h"

#include <QTimer>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace topicscope {

void keepMemoryLean([[maybe_unused]] QObject* owner)
{
#ifdef __GLIBC__
    // glibc keeps what a thread has freed in that thread's arena. After some searches that is hundreds of megabytes.
    // Trimming leaves each arena's top alone, which by default may grow to 64 MB. Fetch buffers stay in the arenas.
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    auto* timer = new QTimer(owner);
    timer->callOnTimeout([] { runInBackground([] { malloc_trim(0); }); });
    timer->start(std::chrono::seconds(10));
#endif
}

} // namespace topicscope
