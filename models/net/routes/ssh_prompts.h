#pragma once

#include "models/base/error.h"
#include "models/net/ssh_question.h"

#include <QLocalServer>
#include <QMap>
#include <QSet>

namespace topicscope {

/// Answers what ssh asks through topicscope-askpass. It must be used on the thread that made it.
class SshPrompts {
public:
    /// Without an asker, ssh is told to ask nothing. `folder` must be private.
    SshPrompts(const QString& folder, QString destination, SshAsker ask);

    [[nodiscard]] bool canAsk() const { return bool(m_ask); }
    /// The variables that make ssh and its jump hosts ask here.
    [[nodiscard]] QMap<QString, QString> variables() const;

    void beginLogin();
    /// Answers one question, if one is waiting. Blocks while the user thinks.
    void serve(const std::stop_token& stop);
    /// Keeps the passphrases of a login that worked, so that reconnecting needs no user.
    void keepPassphrases() { m_passphrases = m_given; }

    /// Both are about the present login.
    [[nodiscard]] bool askedUser() const { return !m_asked.isEmpty(); }
    [[nodiscard]] bool declined() const { return m_declined; }

private:
    std::optional<QString> answer(const SshQuestion& question, const std::stop_token& stop);

    const QString m_destination;
    const SshAsker m_ask;
    QLocalServer m_server;
    /// By prompt, which names the key.
    QMap<QString, QString> m_passphrases;
    QMap<QString, QString> m_given;
    /// The questions that the user has been asked during this login.
    QSet<QString> m_asked;
    bool m_declined = false;
};

} // namespace topicscope
