#include "models/net/routes/ssh_prompts.h"

#include "models/base/subprocess.h"

#include <QLocalSocket>

#include <poll.h>

#include <thread>

namespace topicscope {
namespace {

/// `hint` is ssh's SSH_ASKPASS_PROMPT, which it leaves empty for the question about a host key.
SshQuestion::Kind kindOfPrompt(const QString& hint, const QString& text)
{
    if (hint == "none") {
        return SshQuestion::Kind::Notice;
    }
    const bool yesOrNo = text.contains("(yes/no") || text.startsWith("Please type 'yes'");
    return hint == "confirm" || yesOrNo ? SshQuestion::Kind::Consent : SshQuestion::Kind::Secret;
}

} // namespace

SshPrompts::SshPrompts(const QString& folder, QString destination, SshAsker ask)
    : m_destination(std::move(destination)), m_ask(std::move(ask))
{
    if (m_ask) {
        m_server.listen(folder + "/prompts");
    }
}

QMap<QString, QString> SshPrompts::variables() const
{
    if (!m_ask) {
        return {{"SSH_ASKPASS_REQUIRE", "never"}};
    }
    return {{"SSH_ASKPASS_REQUIRE", "force"},
            {"SSH_ASKPASS", helperProgram("topicscope-askpass")},
            {"TOPICSCOPE_ASKPASS_SOCKET", m_server.fullServerName()}};
}

void SshPrompts::beginLogin()
{
    m_given.clear();
    m_asked.clear();
    m_declined = false;
}

void SshPrompts::serve(const std::stop_token& stop)
{
    if (!m_server.isListening() || !m_server.waitForNewConnection(0)) {
        return;
    }
    // app/askpass/main.cpp is the other side.
    const std::unique_ptr<QLocalSocket> helper(m_server.nextPendingConnection());
    while (!helper->canReadLine() && helper->waitForReadyRead(2000)) {
    }
    const QByteArrayList parts = helper->readLine().trimmed().split(':');
    const QString text = QString::fromLocal8Bit(QByteArray::fromBase64(parts.value(1))).trimmed();
    // ssh ends the helper to withdraw a notice.
    const std::stop_source withdrawn;
    const std::stop_callback forward(stop, [&] { withdrawn.request_stop(); });
    std::jthread watcher([&, socket = static_cast<int>(helper->socketDescriptor())](const std::stop_token& done) {
        for (pollfd watched{socket, POLLRDHUP, 0}; !done.stop_requested() && !withdrawn.stop_requested();) {
            if (poll(&watched, 1, 50) > 0) {
                withdrawn.request_stop();
            }
        }
    });
    const auto given = answer({kindOfPrompt(parts.value(0), text), m_destination, text, m_asked.contains(text)},
                              withdrawn.get_token());
    watcher = {};
    if (given) {
        helper->write(given->toLocal8Bit() + '\n');
        helper->waitForBytesWritten(2000);
    }
}

std::optional<QString> SshPrompts::answer(const SshQuestion& question, const std::stop_token& stop)
{
    // A password or a one-time code is not kept: sent again after it has changed, it could lock the account.
    const bool isPassphrase = question.text.startsWith("Enter passphrase for key");
    if (isPassphrase && m_passphrases.contains(question.text) && !m_given.contains(question.text)) {
        return m_given[question.text] = m_passphrases[question.text];
    }
    auto given = m_ask(question, stop);
    m_asked.insert(question.text);
    m_declined = !given && !stop.stop_requested();
    if (given && isPassphrase) {
        m_given[question.text] = *given;
    }
    return given;
}

} // namespace topicscope
