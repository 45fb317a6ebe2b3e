#pragma once

#include "models/base/error.h"

#include <QStringList>

#include <functional>
#include <span>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace topicscope {

/// Declares one command's options to CLI11, and stores their values in Qt's types. The targets must outlive the
/// parsing. `names` is such as "--include,--whitelist". An option that is given twice keeps its last value, unless it
/// is a list.
class Options {
public:
    using Option = CLI::Option*;
    using OptionList = std::vector<Option>;

    explicit Options(CLI::App& app) : m_app(app) {}

    Option flag(const QString& names, bool& target, const QString& help);
    /// `Target` is a QString or an optional one.
    template <class Target>
    Option text(const QString& names, const QString& valueName, Target& target, const QString& help)
    {
        return parsed(names, valueName, target, [](const QString& given) { return Result<QString>(given); }, help);
    }
    Option list(const QString& names, const QString& valueName, QStringList& target, const QString& help);
    /// Always decimal. CLI11's own conversion would read 010 as 8.
    Option number(const QString& names, const QString& valueName, std::optional<int>& target, int least, int most,
                  const QString& help);
    /// Stores the index among the choices. Letter case, hyphens and underscores do not matter.
    Option choice(const QString& names, const QString& valueName, std::optional<int>& target,
                  const QStringList& choices, const QString& help);
    /// `parse` turns the text into a Result of the target's value. Its error is wrong usage.
    template <class Target, class Parse>
    Option parsed(const QString& names, const QString& valueName, Target& target, const Parse& parse,
                  const QString& help)
    {
        return add(names, valueName, help, [&target, parse](const QStringList& given) {
            return parse(given.last()).map([&target](auto value) { target = std::move(value); });
        });
    }

    /// The value may be left out, and the target is then empty.
    Option optionalText(const QString& names, const QString& valueName, std::optional<QString>& target,
                        const QString& help);
    /// Refuses options of Kafka's own tool, and says what to do instead. The help leaves them out.
    void refuse(const QString& names, const QString& instead);
    /// Takes options of Kafka's own tool that make no difference here. The help leaves them out.
    void ignore(const QString& names);

    /// Exactly one of the options that are declared through the result must be given.
    Options oneOf(const QString& title);

    static Option required(Option option);
    /// Refuses the option if it is given twice.
    static Option once(Option option);
    static void needs(Option option, Option other);
    /// At most one of the options may be given.
    static void exclusive(const OptionList& options);
    /// The option goes only with the `allowed` ones among the `actions`.
    static void onlyWith(Option option, const OptionList& allowed, const OptionList& actions);

private:
    Option add(const QString& names, const QString& valueName, const QString& help,
               const std::function<Result<>(const QStringList&)>& take);

    CLI::App& m_app;
};

/// Does what the parsed options ask for, and returns the exit code.
using Run = std::function<int()>;

struct Command {
    const char* name;
    const char* summary;
    /// The first paragraph of the command's help.
    const char* description;
    Run (*declare)(Options&);
};

// Each parses the process's arguments and returns the exit code. Help, the version and wrong usage end there.

int runProgram(const Command& program);
/// The program's first argument that is not an option names one of the commands.
int runProgram(const char* name, std::span<const Command> commands);

} // namespace topicscope
