#include "models/kafka/java_settings.h"

namespace topicscope::kafka {
namespace {

using JaasOptions = QList<std::pair<QString, QString>>;

QString jaasLine(const QString& module, const JaasOptions& options)
{
    QString line = module + " required";
    for (auto [name, value] : options) {
        value.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)").replace('\r', R"(\r)");
        line += value.isEmpty() ? "" : QString(R"( %1="%2")").arg(name, value);
    }
    return line + ';';
}

JaasOptions oauthOptions(const Properties& connection)
{
    const QString authorities = connection.value("https.ca.location");
    JaasOptions options{{"clientId", connection.value("sasl.oauthbearer.client.id")},
                        {"clientSecret", connection.value("sasl.oauthbearer.client.secret")},
                        {"scope", connection.value("sasl.oauthbearer.scope")},
                        {"ssl.truststore.location", authorities},
                        {"ssl.truststore.type", authorities.isEmpty() ? "" : "PEM"}};
    for (const QString& extension : connection.value("sasl.oauthbearer.extensions").split(',', Qt::SkipEmptyParts)) {
        options.append({"extension_" + extension.section('=', 0, 0).trimmed(), extension.section('=', 1)});
    }
    return options;
}

QMap<QString, QString> javaLogin(const Properties& connection)
{
    const QString security = "org.apache.kafka.common.security.";
    const QString mechanism = connection.value("sasl.mechanism");
    if (mechanism == "GSSAPI") {
        return {{"sasl.kerberos.service.name", connection.value("sasl.kerberos.service.name", "kafka")},
                {"sasl.jaas.config", jaasLine("com.sun.security.auth.module.Krb5LoginModule",
                                              {{"useTicketCache", "true"}, {"doNotPrompt", "true"}})}};
    }
    if (mechanism == "OAUTHBEARER") {
        return {
            {"sasl.oauthbearer.token.endpoint.url", connection.value("sasl.oauthbearer.token.endpoint.url")},
            {"sasl.login.callback.handler.class", security + "oauthbearer.OAuthBearerLoginCallbackHandler"},
            {"sasl.jaas.config", jaasLine(security + "oauthbearer.OAuthBearerLoginModule", oauthOptions(connection))}};
    }
    return {
        {"sasl.jaas.config",
         jaasLine(security + (mechanism == "PLAIN" ? "plain.PlainLoginModule" : "scram.ScramLoginModule"),
                  {{"username", connection.value("sasl.username")}, {"password", connection.value("sasl.password")}})}};
}

} // namespace

QMap<QString, QString> javaSettingsOf(const Properties& connection)
{
    QMap<QString, QString> settings{{"bootstrap.servers", connection.value("bootstrap.servers")},
                                    {"security.protocol", connection.value("security.protocol", "PLAINTEXT")},
                                    {"enable.metrics.push", "false"}};
    if (connection.contains("sasl.mechanism")) {
        settings.insert("sasl.mechanism", connection["sasl.mechanism"]);
        settings.insert(javaLogin(connection));
    }
    if (connection.value("ssl.endpoint.identification.algorithm") == "none") {
        settings.insert("ssl.endpoint.identification.algorithm", "");
    }
    if (connection.contains("ssl.ca.pem")) {
        settings.insert({{"ssl.truststore.type", "PEM"}, {"ssl.truststore.certificates", connection["ssl.ca.pem"]}});
    }
    if (connection.contains("ssl.key.pem")) {
        settings.insert({{"ssl.keystore.type", "PEM"},
                         {"ssl.keystore.key", connection["ssl.key.pem"]},
                         {"ssl.keystore.certificate.chain", connection["ssl.certificate.pem"]}});
    }
    return settings;
}

} // namespace topicscope::kafka
