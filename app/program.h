#pragma once

#include "models/base/error.h"

#include <chrono>
#include <functional>

/// What the window and the command line have in common as programs.
namespace topicscope {

enum ExitCode { Success = 0, Failed = 1, WrongUsage = 2 };

/// Replaces control characters, which text from a broker or a file could use to drive the terminal.
QString terminalText(QString text);
void printMessage(const QString& text);
/// A further line with the address map that the error offers, as options. Empty if it offers none.
QString offeredOptions(const Error& error);

/// Each prints to stderr and returns the exit code.
int reportFailure(const Error& error);
int reportWrongUsage(const QString& text);
/// Wrong usage for InvalidInput, else a failure.
int reportArgumentError(const Error& error);

/// Calls the function on the GUI thread on SIGINT, SIGTERM or SIGHUP. A second signal ends the process at once.
void onInterrupt(std::function<void()> function);

/// Gives workers a moment to finish, such as to remove a scratch topic, and ends the process without them if they do
/// not.
int leave(int exitCode, std::chrono::milliseconds patience = std::chrono::seconds(5));

/// In the bundle, points Cyrus SASL at the Kerberos plug-in that came with it. Call it before any thread starts.
void useBundledPlugins();

} // namespace topicscope
