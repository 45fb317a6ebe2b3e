#include "app/options.h"

#include "app/connection_arguments.h"
#include "app/program.h"

#include <QCoreApplication>
#include <QRegularExpression>

#include <CLI/CLI.hpp>

namespace topicscope {

namespace {

/// Lays the help out as the man pages and the shell completions expect it, since both are made from it.
class HelpLayout : public CLI::FormatterBase {
public:
    std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode /*mode*/) const override
    {
        QString commands;
        QString options = optionLines(*app, false);
        for (const CLI::App* child : app->get_subcommands(nullptr)) {
            if (child->get_name().empty()) {
                options.prepend(optionLines(*child, false));
            } else {
                commands += entry(QString::fromStdString(child->get_name()), child->get_group(), commandColumn);
            }
        }
        const QString name =
            QString::fromStdString((app->get_parent() ? app->get_parent()->get_name() + ' ' : "") + app->get_name());
        if (!commands.isEmpty()) {
            return QString("Usage: %1 COMMAND [options]\n\nCommands:\n%2\nEach command has its own --help.\n")
                .arg(name, commands)
                .toStdString();
        }
        const QString arguments = optionLines(*app, true);
        const QString help = QString("Usage: %1 [options]%2\n%3\n\nOptions:\n%4")
                                 .arg(name, arguments.isEmpty() ? "" : ' ' + arguments.simplified().section(' ', 0, 0),
                                      QString::fromStdString(app->get_description()), options);
        return (arguments.isEmpty() ? help : help + "\nArguments:\n" + arguments).toStdString();
    }

private:
    static constexpr qsizetype commandColumn = 12;
    static constexpr qsizetype optionColumn = 34;

    static QString entry(const QString& label, const std::string& help, qsizetype column)
    {
        const QString indent = '\n' + QString(column, ' ');
        QString text = QString::fromStdString(help);
        if (column == optionColumn) {
            static const QRegularExpression fullLine(R"((?=.{67})(.{1,66}) )");
            text.replace(fullLine, "\\1" + indent);
        }
        const QString start = "  " + label;
        return (start.size() + 2 > column ? start + indent : start.leftJustified(column)) + text + '\n';
    }

    static QString optionLines(const CLI::App& app, bool positional)
    {
        QString lines;
        for (const CLI::Option* option : app.get_options()) {
            // CLI11 hides an option by giving it no group.
            if (option->get_group().empty() || option->get_positional() != positional) {
                continue;
            }
            QString label = QString::fromStdString(option->get_name(positional, !positional)).replace(",", ", ");
            if (!positional && option->get_items_expected_max() > 0) {
                label += QString(option->get_items_expected_min() > 0 ? " <%1>" : " [%1]")
                             .arg(QString::fromStdString(option->get_type_name()));
            }
            lines += entry(label, option->get_description(), optionColumn);
        }
        return lines;
    }
};

void addCommonOptions(CLI::App& app)
{
    app.formatter(std::make_shared<HelpLayout>());
    app.set_help_flag("-h,--help", "Show this help.");
    app.set_version_flag("--version", "Topicscope " TOPICSCOPE_VERSION, "Show the version.");
    const auto refuse = [](const CLI::results_t&) -> bool {
        throw CLI::ValidationError(
            "--zookeeper is not supported: Kafka's clients talk to the brokers, and Kafka 4 has no ZooKeeper.\n"
            "Use --bootstrap-server with a broker's address, which is often on port 9092.");
    };
    app.add_option("--zookeeper", refuse)->group("");
}

const CLI::Option* longOption(const CLI::App& app, const QString& argument)
{
    return argument.startsWith("--") ? app.get_option_no_throw(argument.toStdString()) : nullptr;
}

bool takesValue(const CLI::App& app, const QString& argument)
{
    const CLI::Option* option = longOption(app, argument);
    return option && option->get_items_expected_min() > 0;
}

bool isFlag(const CLI::App& app, const QString& argument)
{
    const CLI::Option* option = longOption(app, argument);
    return option && option->get_items_expected_max() == 0;
}

/// Returns an exit code if parsing is all that there is to do. `command` is the one whose options the arguments have.
std::optional<int> parseArguments(CLI::App& app, const CLI::App& command, const QStringList& arguments)
{
    std::vector<std::string> words;
    bool isValue = false;
    QString swallowed;
    for (const QString& argument : arguments) {
        // CLI11 would take --execute= for --execute, so a script's unset variable would make a change.
        if (const QString name = argument.section('=', 0, 0); !isValue && name != argument && isFlag(command, name)) {
            return reportWrongUsage(name + " takes no value.");
        }
        if (isValue && longOption(command, argument)) {
            swallowed = QString("\n%1 took %2 as its value.").arg(QString::fromStdString(words.back()), argument);
        }
        // In --key= the value is empty, but CLI11 would take the next argument for it.
        if (!isValue && argument.endsWith('=') && takesValue(command, argument.chopped(1))) {
            words.insert(words.end(), {argument.chopped(1).toStdString(), ""});
        } else {
            words.push_back(argument.toStdString());
        }
        isValue = !isValue && takesValue(command, argument);
    }
    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Success;
    } catch (const CLI::RequiredError& error) {
        // CLI11 reports what is missing first, but an unknown argument is usually the missing one, misspelt.
        const std::vector<std::string> unknown = app.remaining(true);
        const QString problem = unknown.empty() ? error.what() : CLI::ExtrasError(unknown).what();
        return reportWrongUsage(problem + swallowed);
    } catch (const CLI::ParseError& error) {
        return reportWrongUsage(error.what() + swallowed);
    }
    return std::nullopt;
}

/// The position of the first argument that is neither an option nor the value of a connection option.
qsizetype commandPosition(const QStringList& arguments)
{
    CLI::App connection;
    addCommonOptions(connection);
    Options options(connection);
    ConnectionArguments unused;
    unused.declare(options);
    qsizetype position = 0;
    while (position < arguments.size() && arguments[position].startsWith('-')) {
        position += takesValue(connection, arguments[position]) ? 2 : 1;
    }
    return position;
}

} // namespace

Options::Option Options::add(const QString& names, const QString& valueName, const QString& help,
                             const std::function<Result<>(const QStringList&)>& take)
{
    const auto callback = [take, name = names.section(',', 0, 0)](const CLI::results_t& results) {
        QStringList given;
        std::ranges::transform(results, std::back_inserter(given), &QString::fromStdString);
        if (const auto taken = take(given); !taken) {
            throw CLI::ValidationError(name.toStdString(), taken.error().text().toStdString());
        }
        return true;
    };
    return m_app.add_option(names.toStdString(), callback, help.toStdString())
        ->type_name(valueName.toStdString())
        ->take_all();
}

Options::Option Options::flag(const QString& names, bool& target, const QString& help)
{
    return m_app.add_flag_callback(
                    names.toStdString(), [&target] { target = true; }, help.toStdString())
        ->disable_flag_override();
}

Options::Option Options::list(const QString& names, const QString& valueName, QStringList& target, const QString& help)
{
    return add(names, valueName, help, [&target](const QStringList& given) {
        target = given;
        return Result<>();
    });
}

Options::Option Options::number(const QString& names, const QString& valueName, std::optional<int>& target, int least,
                                int most, const QString& help)
{
    const auto parse = [least, most](const QString& given) -> Result<int> {
        bool isNumber = false;
        const int value = given.toInt(&isNumber);
        if (!isNumber || value < least || value > most) {
            return invalid(QString("'%1' is not a whole number from %2 to %3.")
                               .arg(given, QString::number(least), QString::number(most)));
        }
        return value;
    };
    return parsed(names, valueName, target, parse, help);
}

Options::Option Options::choice(const QString& names, const QString& valueName, std::optional<int>& target,
                                const QStringList& choices, const QString& help)
{
    const auto parse = [choices](const QString& given) -> Result<int> {
        const auto plain = [](const QString& text) { return text.toLower().remove('-').remove('_'); };
        const auto found = std::ranges::find(choices, plain(given), plain);
        if (found == choices.end()) {
            return invalid(QString("'%1' is not one of %2.").arg(given, choices.join(", ")));
        }
        return static_cast<int>(found - choices.begin());
    };
    return parsed(names, valueName, target, parse, help);
}

Options::Option Options::optionalText(const QString& names, const QString& valueName, std::optional<QString>& target,
                                      const QString& help)
{
    const auto take = [&target](const QStringList& given) {
        target = given.last();
        return Result<>();
    };
    return add(names, valueName, help, take)->expected(0, 1);
}

void Options::refuse(const QString& names, const QString& instead)
{
    for (const QString& name : names.split(',')) {
        add(name, {}, {},
            [instead](const QStringList&) { return invalid("Topicscope does not have this option.", instead); })
            ->expected(0, 1)
            ->trigger_on_parse()
            ->group("");
    }
}

void Options::ignore(const QString& names)
{
    for (const QString& name : names.split(',')) {
        add(name, {}, {}, [](const QStringList&) { return Result<>(); })->expected(0, 1)->group("");
    }
}

Options Options::oneOf(const QString& title)
{
    CLI::App* group = m_app.add_option_group(title.toStdString());
    group->set_help_flag();
    return Options(*group->require_option(1));
}

Options::Option Options::required(Option option)
{
    return option->required();
}

Options::Option Options::once(Option option)
{
    return option->multi_option_policy(CLI::MultiOptionPolicy::Throw);
}

void Options::needs(Option option, Option other)
{
    option->needs(other);
}

void Options::exclusive(const OptionList& options)
{
    for (auto first = options.begin(); first != options.end(); ++first) {
        std::for_each(first + 1, options.end(), [first](Option second) { (*first)->excludes(second); });
    }
}

void Options::onlyWith(Option option, const OptionList& allowed, const OptionList& actions)
{
    for (Option action : actions) {
        if (std::ranges::count(allowed, action) == 0) {
            option->excludes(action);
        }
    }
}

int runProgram(const Command& program)
{
    CLI::App app(program.description, program.name);
    addCommonOptions(app);
    Options options(app);
    const Run run = program.declare(options);
    const auto exitCode = parseArguments(app, app, QCoreApplication::arguments().mid(1));
    return exitCode ? *exitCode : run();
}

int runProgram(const char* name, std::span<const Command> commands)
{
    CLI::App app("", name);
    addCommonOptions(app);
    app.require_subcommand(1);
    for (const Command& command : commands) {
        app.add_subcommand(command.name, command.description)->group(command.summary);
    }

    QStringList arguments = QCoreApplication::arguments().mid(1);
    const qsizetype position = commandPosition(arguments);
    const QString named = arguments.value(position);
    const auto command = std::ranges::find(commands, named, &Command::name);
    if (command == commands.end()) {
        const auto asks = [&](const char* flag) { return arguments.contains(flag); };
        if (named == "help" || asks("--help") || asks("-h") || asks("--version") || asks("--zookeeper")) {
            return parseArguments(app, app, named == "help" ? QStringList("--help") : arguments).value_or(WrongUsage);
        }
        const QString problem = named.isEmpty() ? "Name a command." : QString("There is no command '%1'.").arg(named);
        printMessage(problem + "\n\n" + QString::fromStdString(app.help()).trimmed());
        return WrongUsage;
    }

    // Options may come before the command's name, but they belong to the command.
    arguments.move(position, 0);
    CLI::App& subcommand = *app.get_subcommand(command->name);
    addCommonOptions(subcommand);
    Options options(subcommand);
    const Run run = command->declare(options);
    const auto exitCode = parseArguments(app, subcommand, arguments);
    return exitCode ? *exitCode : run();
}

} // namespace topicscope
