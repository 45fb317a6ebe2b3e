#pragma once

#include "app/options.h"
#include "models/lab/scenario.h"

namespace topicscope::cli {

/// --class-path, --partitioner-class and --partitioner-config.
class ClassArguments {
public:
    void declare(Options& options);

    [[nodiscard]] bool namesClass() const { return m_name.has_value(); }
    [[nodiscard]] bool given() const { return m_classPath.has_value(); }
    /// Giving --class-path is the user's agreement to run the class, with those jars and not a scenario's.
    void applyTo(JavaClass& javaClass) const;

private:
    std::optional<QString> m_classPath;
    std::optional<QString> m_name;
    QStringList m_configs;
};

} // namespace topicscope::cli
