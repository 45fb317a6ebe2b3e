#include "app/cli/class_arguments.h"

namespace topicscope::cli {

void ClassArguments::declare(Options& options)
{
    auto* classPath =
        options.text("--class-path", "jars", m_classPath,
                     "The jars of a partitioner class, separated by colons. Giving them lets the class run.");
    Options::needs(options.text("--partitioner-class", "name", m_name,
                                "A Kafka Partitioner, a Flink KafkaPartitioner or a Pulsar MessageRouter."),
                   classPath);
    Options::needs(
        options.list("--partitioner-config", "name=value", m_configs, "For a Kafka partitioner's configure method."),
        classPath);
}

void ClassArguments::applyTo(JavaClass& javaClass) const
{
    if (m_classPath) {
        javaClass = {*m_classPath, m_name.value_or(javaClass.name),
                     (QStringList(javaClass.configs) + m_configs).join('\n'), true};
    }
}

} // namespace topicscope::cli
