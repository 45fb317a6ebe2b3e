#include "models/lab/java_runtime.h"

#include "models/base/files.h"
#include "models/profiles/sandbox.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace topicscope {
namespace {

/// Nothing is downloaded here: that is the user's decision.
Result<QStringList> classPathFor(JavaHost host, const QString& userClassPath, const std::stop_token& stop)
{
    QStringList paths;
    for (const QString& entry : userClassPath.split(':', Qt::SkipEmptyParts)) {
        if (!QFileInfo::exists(entry.endsWith("/*") ? entry.chopped(1) : entry)) {
            return fail(ErrorKind::NotFound, QString("The class path names %1, which does not exist.").arg(entry), {},
                        "Separate jars with colons. folder/* stands for every jar in a folder.");
        }
        paths.append(QFileInfo(entry).absoluteFilePath());
    }
    if (const auto kafka = outputOf({Sandbox::installedLauncher(), {"jars"}}, stop)) {
        paths.append(*kafka + "/*");
    } else if (paths.isEmpty() && !stop.stop_requested()) {
        return fail(ErrorKind::NotFound, "Kafka's Java client has not been downloaded yet.", {},
                    "Run topicscope-sandbox fetch once.");
    }
    if (const auto pulsar = host == JavaHost::Router
                                ? outputOf({Sandbox::installedLauncher(), {"--pulsar", "jars"}}, stop)
                                : cancelled()) {
        paths.append(*pulsar + "/*");
    }
    return paths;
}

/// Unlike the launcher, the compiler's module does not expand wildcards.
QStringList withoutWildcards(const QStringList& classPath)
{
    QStringList paths;
    for (const QString& entry : classPath) {
        if (!entry.endsWith("/*")) {
            paths.append(entry);
            continue;
        }
        for (const QFileInfo& jar : QDir(entry.chopped(2)).entryInfoList({"*.jar"})) {
            paths.append(jar.filePath());
        }
    }
    return paths;
}

/// Returns the folder of the compiled classes. Its name changes with the sources and with the Java installation.
Result<QString> compiled(const QString& java, const QStringList& classes, const QStringList& classPath,
                         const std::stop_token& stop)
{
    QMap<QString, QByteArray> sources;
    QCryptographicHash identity(QCryptographicHash::Sha256);
    identity.addData(QFileInfo(java).canonicalFilePath().toUtf8());
    for (const QString& name : classes) {
        identity.addData(sources[name + ".java"] =
                             readFile(":/java/" + name + ".java", 1 << 20).value_or(QByteArray()));
    }
    const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/topicscope";
    QString folder = cache + "/java-" + identity.result().toHex().left(12);
    if (QFileInfo::exists(folder)) {
        return folder;
    }
    QDir().mkpath(cache);
    const QTemporaryDir work(folder + ".partial.XXXXXX");
    if (!work.isValid()) {
        return unwritable(cache, work.errorString());
    }
    QStringList arguments{"-m",          "jdk.compiler/com.sun.tools.javac.Main",
                          "-proc:none",  "-nowarn",
                          "-sourcepath", work.path(),
                          "-d",          work.filePath("classes"),
                          "-cp",         (QStringList(work.path()) + withoutWildcards(classPath)).join(':')};
    for (const auto& [name, source] : sources.asKeyValueRange()) {
        if (const auto written = writeFile(work.filePath(name), source); !written) {
            return Failure(written.error());
        }
        arguments.append(work.filePath(name));
    }
    if (const auto done = outputOf({java, arguments}, stop); !done) {
        return stop.stop_requested()
                   ? cancelled()
                   : fail(ErrorKind::Unsupported, QString("%1 could not compile the lab's Java code.").arg(java),
                          done.error().detail,
                          "The lab needs Java 17 or later with the module jdk.compiler, which every JDK has. A run "
                          "also needs Kafka's jars: download them with topicscope-sandbox fetch.");
    }
    // If another process was faster, its copy is as good.
    QDir().rename(work.filePath("classes"), folder);
    return folder;
}

Result<QString> findJava()
{
    QString java = QStandardPaths::findExecutable("java");
    if (java.isEmpty()) {
        return fail(ErrorKind::Unsupported, "Java was not found.", {},
                    "Install Java 17 or later. On Debian: sudo apt-get install default-jre-headless.");
    }
    return java;
}

} // namespace

Result<ChildCommand> javaCommand(JavaHost host, const QString& userClassPath, qint64 heapMiB,
                                 const std::stop_token& stop)
{
    const bool routes = host == JavaHost::Router;
    const QStringList classes =
        routes ? QStringList{"RouteHost", "Routers", "Frames"}
               : QStringList{"ProducerHost", "RunPlan", "Deliveries", "Frames", "HandedTokens", "Routing"};
    const auto java = findJava();
    const auto classPath = java.and_then([&](const QString&) { return classPathFor(host, userClassPath, stop); });
    if (!classPath) {
        return Failure(classPath.error());
    }
    return compiled(*java, classes, routes ? QStringList() : *classPath, stop).map([&](const QString& folder) {
        QStringList arguments{QString("-Xmx%1m").arg(heapMiB), "-XX:MaxMetaspaceSize=256m",
                              "-XX:MaxDirectMemorySize=256m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseSerialGC",
                              // The standard output carries the frames.
                              "-XX:+DisplayVMOutputToStderr", "-Xlog:disable",
                              // A crash report would hold the connection's secrets.
                              "-XX:+SuppressFatalErrorMessage", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"};
        // Java reads its own property in place of the variable that the system's Kerberos reads.
        if (qEnvironmentVariableIsSet("KRB5_CONFIG")) {
            arguments.append("-Djava.security.krb5.conf=" + qEnvironmentVariable("KRB5_CONFIG"));
        }
        return ChildCommand{*java,
                            arguments << "-cp" << (QStringList(folder) + *classPath).join(':') << classes.front()};
    });
}

Result<> checkJavaClass(const JavaClass& javaClass)
{
    if (javaClass.name.trimmed().isEmpty() || javaClass.classPath.isEmpty()) {
        return invalid(
            "No Java class is chosen yet.",
            "Name the class and its jars on the lab's Java class tab, or with --partitioner-class and --class-path.");
    }
    if (!javaClass.allowed) {
        return fail(ErrorKind::NotAuthorized, "The class has not been run.", {},
                    "The class would run with your user's permissions. Press Run this class on the lab's Java class "
                    "tab, or give --class-path.");
    }
    return {};
}

Result<QMap<QString, QString>> configsOf(const JavaClass& javaClass)
{
    QMap<QString, QString> configs;
    for (const QString& untrimmed : javaClass.configs.split('\n')) {
        const QString line = untrimmed.trimmed();
        if (line.isEmpty() || line.startsWith('#')) {
            continue;
        }
        if (line.indexOf('=') < 1) {
            return invalid(QString("The config '%1' is not of the form name=value.").arg(line.left(60)));
        }
        // In a run these are the producer's configs too, and they may come from someone else's file.
        static const QRegularExpression reserved(
            R"(\A(bootstrap|security|ssl|sasl|config\.providers|interceptor|metric)\b)");
        const QString name = line.section('=', 0, 0).trimmed();
        if (name.contains(reserved)) {
            return invalid(
                QString("The config %1 cannot be set for a partitioner.").arg(name.left(60)),
                "The producer takes its address and login from the connection, and loads no other plug-ins.");
        }
        configs[name] = line.section('=', 1).trimmed();
    }
    return configs;
}

} // namespace topicscope
