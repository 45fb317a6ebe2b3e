#include "models/profiles/key_stores.h"

#include "models/base/clock.h"
#include "models/base/files.h"
#include "models/base/owned.h"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QUuid>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

namespace topicscope {
namespace {

constexpr qint64 mostStoreBytes = 16 << 20;

using Buffer = Owned<BIO, BIO_free>;
using Certificate = Owned<X509, X509_free>;
using PrivateKey = Owned<EVP_PKEY, EVP_PKEY_free>;

/// What a file holds, as PEM.
struct Content {
    QByteArray certificates;
    QByteArray key;
};

struct Store {
    /// A path, or the setting that held the bytes.
    QString name;
    QByteArray bytes;
    QString password;
    QString keyPassword;
    bool forTrust = false;
};

Failure refuse(const QString& summary, const QString& detail = {}, const QString& advice = {})
{
    ERR_clear_error();
    return fail(ErrorKind::InvalidConfig, summary, detail, advice);
}

Buffer bufferOver(const QByteArray& bytes)
{
    return Buffer(BIO_new_mem_buf(bytes.constData(), static_cast<int>(bytes.size())));
}

QByteArray captureOutput(const std::function<void(BIO*)>& write)
{
    const Buffer buffer(BIO_new(BIO_s_mem()));
    write(buffer.get());
    char* data = nullptr;
    const long size = BIO_get_mem_data(buffer.get(), &data);
    return {data, size};
}

QByteArray pemOf(X509* certificate)
{
    return certificate ? captureOutput([&](BIO* out) { PEM_write_bio_X509(out, certificate); }) : QByteArray();
}

QByteArray pemOf(EVP_PKEY* key)
{
    const auto write = [&](BIO* out) { PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0, nullptr, nullptr); };
    return key ? captureOutput(write) : QByteArray();
}

Result<Content> fromPem(const Store& store)
{
    // A properties file's continued lines put a whole PEM block on one line.
    static const QRegularExpression fence("\\s*(-----(?:BEGIN|END) [A-Z0-9 ]+-----)\\s*");
    const QByteArray pem = QString::fromLatin1(store.bytes).replace(fence, "\n\\1\n").toLatin1();
    QByteArray password = (store.keyPassword.isEmpty() ? store.password : store.keyPassword).toUtf8();
    Content content;
    const Buffer certificates = bufferOver(pem);
    while (const Certificate each{PEM_read_bio_X509(certificates.get(), nullptr, nullptr, password.data())}) {
        content.certificates += pemOf(each.get());
    }
    if (!store.forTrust && pem.contains("PRIVATE KEY-----")) {
        content.key =
            pemOf(PrivateKey(PEM_read_bio_PrivateKey(bufferOver(pem).get(), nullptr, nullptr, password.data())).get());
        if (content.key.isEmpty()) {
            return refuse(QString(pem.contains("ENCRYPTED") ? "The password of the key in %1 is wrong or missing."
                                                            : "The key in %1 is damaged.")
                              .arg(store.name));
        }
    }
    ERR_clear_error();
    return content;
}

/// Returns nullopt if the store is intact, but uses a cipher that OpenSSL has retired.
Result<std::optional<Content>> fromPkcs12(const Store& store)
{
    const Owned<PKCS12, PKCS12_free> bag(d2i_PKCS12_bio(bufferOver(store.bytes).get(), nullptr));
    if (!bag) {
        const Certificate alone(d2i_X509_bio(bufferOver(store.bytes).get(), nullptr));
        return alone ? Result<std::optional<Content>>(Content{pemOf(alone.get())})
                     : refuse(QString("%1 is not a PEM, PKCS#12 or JKS file.").arg(store.name));
    }
    EVP_PKEY* key = nullptr;
    X509* own = nullptr;
    STACK_OF(X509)* others = nullptr;
    const QByteArray password = store.password.toUtf8();
    if (PKCS12_parse(bag.get(), password.constData(), &key, &own, &others) != 1) {
        if (PKCS12_verify_mac(bag.get(), password.constData(), -1) == 1) {
            ERR_clear_error();
            return std::nullopt;
        }
        return refuse(QString("The password of %1 is wrong or missing.").arg(store.name));
    }
    Content content{pemOf(Certificate(own).get()), pemOf(PrivateKey(key).get())};
    while (const Certificate each{sk_X509_shift(others)}) {
        content.certificates += pemOf(each.get());
    }
    sk_X509_free(others);
    return content;
}

/// Converts the store with keytool. Passwords go in the environment, since other users can read a command line.
Result<Content> throughKeytool(const Store& store, const std::stop_token& stop)
{
    const QString path = QFileInfo(store.name).absoluteFilePath();
    const QString keytool = QStandardPaths::findExecutable("keytool");
    if (keytool.isEmpty()) {
        const QString quoted = '\'' + QString(path).replace('\'', "'\\''") + '\'';
        return refuse(QString("%1 needs converting, and Java's keytool is not installed.").arg(store.name), {},
                      QString("Run this on a machine that has keytool, then use the new .p12 file: keytool "
                              "-importkeystore -srckeystore %1 "
                              "-destkeystore %1.p12 -deststoretype PKCS12")
                          .arg(quoted));
    }
    const QTemporaryDir folder;
    Store converted{.name = store.name, .password = QUuid::createUuid().toString(QUuid::Id128)};
    QStringList arguments{"-list", "-rfc", "-keystore", path};
    if (!store.forTrust) {
        arguments = {"-importkeystore",    "-noprompt",
                     "-srckeystore",       path,
                     "-destkeystore",      folder.filePath("store"),
                     "-deststoretype",     "PKCS12",
                     "-deststorepass:env", "NEW_PASSWORD",
                     "-destkeypass:env",   "NEW_PASSWORD"};
    }
    if (!store.password.isEmpty()) {
        arguments << (store.forTrust ? "-storepass:env" : "-srcstorepass:env") << "STORE_PASSWORD";
    }
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("STORE_PASSWORD", store.password);
    environment.insert("NEW_PASSWORD", converted.password);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(keytool, arguments);
    // keytool prompts for the key's password if it differs from the store's password.
    process.write((store.forTrust ? QString() : store.keyPassword).toUtf8() + '\n');
    process.closeWriteChannel();
    const auto deadline = Clock::now() + std::chrono::seconds(60);
    while (process.state() != QProcess::NotRunning && !process.waitForFinished(100)) {
        if (stop.stop_requested() || Clock::now() > deadline) {
            process.kill();
        }
    }
    const QByteArray output = process.readAllStandardOutput();
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        return refuse(QString("keytool could not open %1.").arg(store.name),
                      QString::fromUtf8(output).trimmed().left(300), "Check the store's password, and the key's.");
    }
    if (store.forTrust) {
        return fromPem({.name = store.name, .bytes = output, .forTrust = true});
    }
    converted.bytes = readFile(folder.filePath("store"), mostStoreBytes).value_or(QByteArray());
    return fromPkcs12(converted).map([](const std::optional<Content>& content) { return content.value_or(Content()); });
}

Result<Content> open(const Store& store, const std::stop_token& stop)
{
    if (store.bytes.startsWith("\xfe\xed\xfe\xed") || store.bytes.startsWith("\xce\xce\xce\xce")) {
        return throughKeytool(store, stop);
    }
    if (store.bytes.contains("-----BEGIN")) {
        return fromPem(store);
    }
    return fromPkcs12(store).and_then(
        [&](const std::optional<Content>& content) { return content ? *content : throughKeytool(store, stop); });
}

Result<Tls> checkPair(const Tls& tls)
{
    if (tls.certificates.isEmpty() != tls.key.isEmpty()) {
        return refuse(tls.key.isEmpty() ? "The client certificate has no key." : "The client key has no certificate.");
    }
    if (tls.key.isEmpty()) {
        return tls;
    }
    const Certificate own(PEM_read_bio_X509(bufferOver(tls.certificates).get(), nullptr, nullptr, nullptr));
    const PrivateKey key(PEM_read_bio_PrivateKey(bufferOver(tls.key).get(), nullptr, nullptr, nullptr));
    if (X509_check_private_key(own.get(), key.get()) != 1) {
        return refuse("The client key does not belong to the client certificate.");
    }
    return tls;
}

} // namespace

Result<Tls> loadTls(const Settings& settings, const QString& prefix, const std::stop_token& stop)
{
    const auto setting = [&](const QString& key) { return settings.value(prefix + key); };
    Tls tls{.verifyHost = setting("ssl.endpoint.identification.algorithm") != "none"};
    for (const QString key : {"ssl.ca.location", "ssl.ca.pem", "ssl.keystore.location", "ssl.certificate.pem",
                              "ssl.key.location", "ssl.key.pem"}) {
        if (setting(key).isEmpty()) {
            continue;
        }
        const bool isFile = key.endsWith("location");
        const bool forTrust = key.startsWith("ssl.ca");
        const QString name = isFile ? setting(key) : prefix + key;
        const auto content =
            (isFile ? readFile(name, mostStoreBytes) : setting(key).toLatin1()).and_then([&](const auto& bytes) {
                return open({name, bytes, setting(forTrust ? "ssl.truststore.password" : "ssl.keystore.password"),
                             setting("ssl.key.password"), forTrust},
                            stop);
            });
        if (!content) {
            return Failure(content.error());
        }
        if (content->certificates.isEmpty() && (forTrust || content->key.isEmpty())) {
            return refuse(QString("%1 holds no certificate%2.").arg(name, forTrust ? "" : " or key"));
        }
        (forTrust ? tls.authorities : tls.certificates) += content->certificates;
        tls.key = forTrust || content->key.isEmpty() ? tls.key : content->key;
    }
    return checkPair(tls);
}

} // namespace topicscope
