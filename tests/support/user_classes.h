#pragma once

#include "tests/support/programs.h"

namespace topicscope::test {

/// Compiles tests/partitioners, and returns the folder of the classes.
inline QString userClasses()
{
    static const QString folder = [] {
        const QString classes = scratchPath("classes");
        const QStringList javac{"tool", "java", "com.sun.tools.javac.Main", "-proc:none", "-d", classes};
        mustRun(LAUNCHER, javac + QStringList{SOURCE_DIR "/tests/partitioners/TeamKafkaPartitioner.java"});
        mustRun(LAUNCHER,
                QStringList("--pulsar") + javac + QStringList(SOURCE_DIR "/tests/partitioners/TeamPulsarRouter.java"));
        return classes;
    }();
    return folder;
}

/// Runs the command line with a PATH that has no Java.
inline Outcome cliWithoutJava(const QStringList& arguments, const QByteArray& input = {})
{
    return run("env", QStringList{"PATH=" + scratchPath("no-programs"), cliProgram} + arguments, input);
}

} // namespace topicscope::test
