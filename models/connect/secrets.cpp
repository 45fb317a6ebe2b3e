#include "models/connect/secrets.h"

#include "models/cluster/configs.h"

#include <QRegularExpression>

namespace topicscope {

ConnectorSecrets::ConnectorSecrets(const ConnectorConfig& config, const QSet<QString>& passwordKeys)
{
    static const QRegularExpression placeholder(R"(\A\$\{\w+:[^}]*\}\z)");
    static const QRegularExpression innerSecret(
        R"(://[^/:@\s]*:([^\s]+)@|:thin:[^/@\s]+/([^\s]+)@)"
        R"re(|(?:password|passwd|pwd|secret|token|api[-_]?key|accountkey|accesskey|\bsig)["']?\s*[=:]\s*(?:"([^"]+)"|'([^']+)'|([^\s&;,"']+)))re"
        R"(|\b(?:Bearer|Basic) ([\w.~+/=-]{8,}))",
        QRegularExpression::CaseInsensitiveOption);
    for (const auto& [key, value] : config.asKeyValueRange()) {
        if (value.isEmpty() || value.contains(placeholder)) {
            continue;
        }
        for (const auto& match : innerSecret.globalMatch(value)) {
            if (const QString secret = match.captured(match.lastCapturedIndex()); !secret.startsWith("${")) {
                m_keys.insert(key);
                m_texts.append(secret);
            }
        }
        if (passwordKeys.contains(key) || isSecretKey(key)) {
            m_keys.insert(key);
            m_texts.append(value);
        }
    }
    std::ranges::sort(m_texts, std::greater(), &QString::size);
}

ConnectorConfig ConnectorSecrets::hiddenIn(ConnectorConfig config) const
{
    for (auto&& [key, value] : config.asKeyValueRange()) {
        value = has(key) ? hiddenValue : value;
    }
    return config;
}

QString ConnectorSecrets::hiddenIn(QString text) const
{
    // Hiding a very short text everywhere would garble the rest, and so give it away.
    constexpr qsizetype shortestSought = 4;
    for (const QString& secret : m_texts) {
        if (secret.size() >= shortestSought) {
            text.replace(secret, hiddenValue);
        }
    }
    return text;
}

Error ConnectorSecrets::hiddenIn(Error error) const
{
    error.summary = hiddenIn(error.summary);
    error.detail = hiddenIn(error.detail);
    return error;
}

} // namespace topicscope
