#include "models/kafka/wire/sasl.h"

#include <QMap>

#include <openssl/evp.h>
#include <openssl/hmac.h>

namespace topicscope::kafka::wire {
namespace {

/// A mechanism whose login is a single message.
class SingleMessage : public SaslMechanism {
public:
    explicit SingleMessage(const QByteArray& message) : m_message(message.toStdString()) {}

    Result<std::optional<std::string>> step(const std::string& challenge, const std::stop_token& /*stop*/) override
    {
        // OAUTHBEARER refuses a token with a challenge that holds the reason, and not with an error code.
        if (!challenge.empty()) {
            return fail(ErrorKind::Authentication, loginRefused, QString::fromStdString(challenge));
        }
        return std::exchange(m_message, std::nullopt);
    }

private:
    std::optional<std::string> m_message;
};

/// RFC 5802, without channel binding. Like Kafka, it takes the password's UTF-8 bytes as they are.
class Scram : public SaslMechanism {
public:
    Scram(const Credentials& credentials, QByteArray nonce)
        : m_digest(credentials.saslMechanism.endsWith("512") ? EVP_sha512() : EVP_sha256()),
          m_password(credentials.password.toUtf8()), m_nonce(std::move(nonce)),
          m_firstMessage("n=" + credentials.user.toUtf8().replace('=', "=3D").replace(',', "=2C") + ",r=" + m_nonce)
    {
    }

    Result<std::optional<std::string>> step(const std::string& challenge, const std::stop_token& /*stop*/) override
    {
        switch (m_steps++) {
        case 0:
            return ("n,," + m_firstMessage).toStdString();
        case 1:
            return prove(QByteArray::fromStdString(challenge));
        default:
            if (QByteArray::fromBase64(attributesOf(QByteArray::fromStdString(challenge)).value('v')) !=
                m_serverSignature) {
                return fail(ErrorKind::Authentication, "The broker could not prove that it knows the password.", {},
                            "Check that this is the right broker.");
            }
            return std::nullopt;
        }
    }

private:
    /// The RFC's lowest, and a bound on the work that a broker can ask for. Kafka allows up to 16,384.
    static constexpr int fewestIterations = 4096;
    static constexpr int mostIterations = 1'000'000;

    static QMap<char, QByteArray> attributesOf(const QByteArray& message)
    {
        QMap<char, QByteArray> attributes;
        for (const QByteArray& part : message.split(',')) {
            if (part.size() >= 2 && part[1] == '=') {
                attributes.insert(part[0], part.sliced(2));
            }
        }
        return attributes;
    }

    static const unsigned char* in(const QByteArray& bytes)
    {
        return reinterpret_cast<const unsigned char*>(bytes.constData());
    }
    static unsigned char* out(QByteArray& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }

    [[nodiscard]] QByteArray emptyDigest() const { return QByteArray(EVP_MD_get_size(m_digest), '\0'); }

    [[nodiscard]] QByteArray hmac(const QByteArray& key, const QByteArray& text) const
    {
        QByteArray result = emptyDigest();
        HMAC(m_digest, key.constData(), static_cast<int>(key.size()), in(text), text.size(), out(result), nullptr);
        return result;
    }

    Result<std::optional<std::string>> prove(const QByteArray& challenge)
    {
        const auto attributes = attributesOf(challenge);
        const QByteArray salt = QByteArray::fromBase64(attributes['s']);
        const int iterations = attributes['i'].toInt();
        QByteArray salted = emptyDigest();
        if (!attributes['r'].startsWith(m_nonce) || iterations < fewestIterations || iterations > mostIterations ||
            PKCS5_PBKDF2_HMAC(m_password.constData(), static_cast<int>(m_password.size()), in(salt),
                              static_cast<int>(salt.size()), iterations, m_digest, static_cast<int>(salted.size()),
                              out(salted)) != 1) {
            return fail(ErrorKind::Authentication, "The broker's SCRAM challenge is not valid.",
                        "It must repeat the client's nonce, and ask for 4,096 to 1,000,000 iterations.");
        }
        const QByteArray finalMessage = "c=biws,r=" + attributes['r'];
        const QByteArray transcript = m_firstMessage + ',' + challenge + ',' + finalMessage;
        QByteArray proof = hmac(salted, "Client Key");
        QByteArray storedKey = emptyDigest();
        EVP_Digest(proof.constData(), proof.size(), out(storedKey), nullptr, m_digest, nullptr);
        std::ranges::transform(proof, hmac(storedKey, transcript), proof.begin(), std::bit_xor<char>());
        m_serverSignature = hmac(hmac(salted, "Server Key"), transcript);
        return (finalMessage + ",p=" + proof.toBase64()).toStdString();
    }

    const EVP_MD* m_digest;
    QByteArray m_password;
    QByteArray m_nonce;
    QByteArray m_firstMessage;
    QByteArray m_serverSignature;
    int m_steps = 0;
};

} // namespace

std::unique_ptr<SaslMechanism> plainMechanism(const Credentials& credentials)
{
    return std::make_unique<SingleMessage>('\0' + credentials.user.toUtf8() + '\0' + credentials.password.toUtf8());
}

std::unique_ptr<SaslMechanism> bearerMechanism(const QByteArray& token, const QString& extensions)
{
    QByteArray message = "n,,\1auth=Bearer " + token + '\1';
    for (const QString& extension : extensions.split(',', Qt::SkipEmptyParts)) {
        message += extension.trimmed().toUtf8() + '\1';
    }
    return std::make_unique<SingleMessage>(message + '\1');
}

std::unique_ptr<SaslMechanism> scramMechanism(const Credentials& credentials, const QByteArray& nonce)
{
    return std::make_unique<Scram>(credentials, nonce);
}

} // namespace topicscope::kafka::wire
