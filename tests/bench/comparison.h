#pragma once

#include <QString>

#include <functional>
#include <vector>

namespace topicscope::bench {

struct Contender {
    QString name;
    /// Does the work once, and gives the seconds that it took.
    std::function<double()> run;
};

double secondsOf(const std::function<void()>& work);

/// Runs the contenders in turn, round after round, so that a slow spell of the machine falls on all alike. The first
/// round warms up and is not counted. Prints and returns each one's median seconds.
std::vector<double> compare(const QString& title, double items, const std::vector<Contender>& contenders,
                            int rounds = 5);

/// Prints the figure beside its target. A miss is reported, and is no failure of the program.
void judge(const QString& result, const QString& target, bool met);

/// Runs the shell command, and judges its peak memory against 200 MB.
void judgeMemory(const QString& what, const QString& command);

/// To three significant digits or so.
QString figure(double value);

/// On real brokers.
void bulk();
void describing();
void groups();
void launching();
void soak();
void past();
void recording();
void healthy();
void far();
/// On the mock cluster, which `serveMock` runs in a process of its own.
void polling();
void window();
void serveMock(int topics, int partitions);

void balancing();
void week();
void ranking();
void routing();
void producing();
void searching();
void avro();
void workbench();

} // namespace topicscope::bench
