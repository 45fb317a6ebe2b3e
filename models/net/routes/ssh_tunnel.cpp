#include "models/net/routes/ssh_tunnel.h"

#include "models/base/clock.h"
#include "models/base/subprocess.h"
#include "models/net/routes/socks.h"
#include "models/net/routes/ssh_prompts.h"

#include <QDir>
#include <QLockFile>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <condition_variable>
#include <thread>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

/// Not counting the time that the user takes to answer. A ProxyCommand may wait for a sign-on in the browser.
constexpr auto sshLoginPatience = 90s;
constexpr auto longestReconnectPause = 15s;
/// Servers ban an address that keeps failing to log in.
constexpr auto pauseAfterRefusedSshLogin = 2min;

QStringList sshArguments(const QString& destination, const QString& socket, bool canAsk)
{
    // ssh serves SOCKS on a socket in a private folder, which no other user can reach.
    QStringList arguments{"-N", "-T", "-D", socket};
    // A shared or forked ssh would outlive Topicscope.
    QStringList options{"ControlPath=none", "ForkAfterAuthentication=no", "RemoteCommand=none"};
    // The user's config may name forwards whose ports are taken, or may clear ours.
    options += {"ExitOnForwardFailure=no", "ClearAllForwardings=no"};
    // Quieter levels leave out why a broker cannot be reached.
    options += {"LogLevel=INFO", "ConnectTimeout=15", "ServerAliveInterval=5", "ServerAliveCountMax=3"};
    if (!canAsk) {
        options.append("BatchMode=yes");
    }
    for (const QString& option : options) {
        arguments += {"-o", option};
    }
    return arguments << "--" << destination;
}

bool isRefusedLogin(const QString& words)
{
    return words.contains(QRegularExpression("Permission denied|Too many authentication|Host key verification failed"));
}

QString sshAdvice(const QString& words, const QString& destination, bool canAsk)
{
    if (words.contains("HOST IDENTIFICATION HAS CHANGED")) {
        return "Find out why the host's key has changed before you trust it.";
    }
    if (!canAsk && words.contains("Host key verification failed")) {
        return QString("topicscope-cli cannot show SSH prompts. To accept the host's key, run once: ssh %1")
            .arg(destination);
    }
    if (!canAsk && isRefusedLogin(words)) {
        return "topicscope-cli cannot show SSH prompts. If your key has a passphrase, add the key to your agent with "
               "ssh-add.";
    }
    return QString("Check that this works in a terminal: ssh %1").arg(destination);
}

/// A process that a signal has ended leaves its folder behind. Its lock tells that it is gone.
void removeAbandonedSshFolders()
{
    for (const QFileInfo& folder : QDir::temp().entryInfoList({"topicscope-ssh-*"}, QDir::Dirs | QDir::NoSymLinks)) {
        QLockFile lock(folder.filePath() + "/lock");
        lock.setStaleLockTime(0);
        if (folder.ownerId() == geteuid() && QFile::exists(lock.fileName()) && lock.tryLock(0)) {
            QDir(folder.filePath()).removeRecursively();
        }
    }
}

class SshTunnel : public Tunnel {
public:
    SshTunnel(QString program, QString destination, const SshAsker& ask)
        : m_program(std::move(program)), m_destination(std::move(destination)),
          m_keeper([this, ask](const std::stop_token& stop) { keepOpen(ask, stop); })
    {
    }

    Result<> awaitFirstLogin(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, stop, [this] { return m_state.has_value(); });
        return m_state.value_or(cancelled());
    }

    [[nodiscard]] QString name() const override { return "the SSH tunnel to " + m_destination; }

    Result<Descriptor> connect(const Endpoint& target, const std::stop_token& stop) override
    {
        std::unique_lock lock(m_mutex);
        const int refusalsBefore = m_refusals;
        lock.unlock();
        auto socket = connectBySocks("localhost" + socksPath(), target, stop);
        if (socket) {
            return socket;
        }
        // ssh only hangs up, and gives its reason on the standard error.
        lock.lock();
        m_changed.wait_for(lock, stop, 250ms, [&] { return m_refusals > refusalsBefore || !*m_state; });
        if (!*m_state) {
            return Failure(m_state->error());
        }
        return fail(ErrorKind::Unreachable, QString("%1 cannot be reached through %2.").arg(target.text(), name()),
                    m_refusals > refusalsBefore ? m_lastRefusal : socket.error().detail,
                    "The SSH host must be able to resolve and reach that address.");
    }

    [[nodiscard]] std::optional<Error> outage() const override
    {
        const std::scoped_lock lock(m_mutex);
        return firstError(*m_state);
    }

private:
    [[nodiscard]] QString socksPath() const { return m_folder.filePath("socks"); }

    void setState(const Result<>& state)
    {
        const std::scoped_lock lock(m_mutex);
        m_state = state;
        m_changed.notify_all();
    }

    /// Without advice, another login will follow.
    void setDown(const QString& detail, const QString& advice = {})
    {
        setState(
            fail(ErrorKind::Unreachable, QString("The SSH tunnel to %1 is down.").arg(m_destination), detail, advice));
    }

    /// ssh is the child of this thread, and ends with it.
    void keepOpen(const SshAsker& ask, const std::stop_token& stop)
    {
        if (!m_folder.isValid()) {
            setState(fail(ErrorKind::Storage, "No folder could be made for the SSH tunnel.", m_folder.errorString()));
            return;
        }
        removeAbandonedSshFolders();
        QLockFile inUse(m_folder.filePath("lock"));
        inUse.tryLock(0);
        SshPrompts prompts(m_folder.path(), m_destination, ask);
        Clock::duration pause = 0s;
        for (bool first = true; sleepUntil(Clock::now() + pause, stop); first = false) {
            Subprocess ssh;
            const auto loggedIn = logIn(ssh, prompts, stop);
            if (loggedIn) {
                const auto began = Clock::now();
                setState({});
                setDown(watch(ssh, stop));
                pause = Clock::now() - began > longestReconnectPause ? 0s : pause;
            } else if (first) {
                setState(loggedIn);
                return;
            } else if (prompts.askedUser()) {
                // Trying again would only put the same question.
                setDown(loggedIn.error().detail, "To log in again, close this tab and reconnect.");
                return;
            } else {
                setDown(loggedIn.error().detail);
            }
            pause = !loggedIn && loggedIn.error().kind == ErrorKind::Authentication
                        ? pauseAfterRefusedSshLogin
                        : std::clamp<Clock::duration>(pause * 2, 2s, longestReconnectPause);
        }
    }

    Result<> logIn(Subprocess& ssh, SshPrompts& prompts, const std::stop_token& stop) const
    {
        QFile::remove(socksPath());
        prompts.beginLogin();
        if (auto started =
                ssh.start({m_program, sshArguments(m_destination, socksPath(), prompts.canAsk()), prompts.variables()});
            !started) {
            return started;
        }
        ssh.closeInput();
        // ssh makes the socket once it has logged in.
        for (Clock::duration waited = 0s; !ssh.ended() && waited < sshLoginPatience && !stop.stop_requested();) {
            if (QFileInfo::exists(socksPath())) {
                prompts.keepPassphrases();
                return {};
            }
            prompts.serve(stop);
            if (prompts.declined()) {
                return fail(ErrorKind::Cancelled, QString("The SSH login to %1 was cancelled.").arg(m_destination));
            }
            const auto began = Clock::now();
            ssh.wait();
            waited += Clock::now() - began;
        }
        const QString words =
            (ssh.takeErrors().remove('\r') + (ssh.ended() ? "" : "It did not finish in time.")).trimmed();
        return fail(isRefusedLogin(words) ? ErrorKind::Authentication : ErrorKind::Unreachable,
                    QString("ssh could not log in to %1.").arg(m_destination), words,
                    sshAdvice(words, m_destination, prompts.canAsk()));
    }

    /// Returns ssh's last words once it has ended.
    QString watch(Subprocess& ssh, const std::stop_token& stop)
    {
        static const QRegularExpression refusal(R"(channel \d+: open failed: ([^\r\n]*)\s*)");
        // What came before belongs to the login, such as the server's banner.
        std::ignore = ssh.takeErrors();
        QString words;
        while (!ssh.ended() && !stop.stop_requested()) {
            ssh.wait();
            QString news = ssh.takeErrors();
            if (QRegularExpressionMatch found; news.lastIndexOf(refusal, -1, &found) >= 0) {
                const std::scoped_lock lock(m_mutex);
                m_lastRefusal = "ssh reports: " + found.captured(1);
                ++m_refusals;
                m_changed.notify_all();
            }
            news = news.remove(refusal).simplified();
            words = news.isEmpty() ? words : news;
        }
        return words.isEmpty() ? "ssh has ended. " + ssh.lastWords() : words;
    }

    const QString m_program;
    const QString m_destination;
    const QTemporaryDir m_folder{QDir::tempPath() + "/topicscope-ssh-XXXXXX"};
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    /// Absent during the first login.
    std::optional<Result<>> m_state;
    /// How often ssh has reported that it could not reach an endpoint, and its last reason.
    int m_refusals = 0;
    QString m_lastRefusal;
    std::jthread m_keeper;
};

} // namespace

Result<std::unique_ptr<Tunnel>> openSshTunnel(const QString& destination, const SshAsker& ask,
                                              const std::stop_token& stop)
{
    const QString program = QStandardPaths::findExecutable("ssh");
    if (program.isEmpty()) {
        return fail(ErrorKind::Unsupported, "This route needs the program ssh, which was not found.", {},
                    "Install OpenSSH 8.7 or later. On Debian: sudo apt-get install openssh-client");
    }
    auto tunnel = std::make_unique<SshTunnel>(program, destination, ask);
    return tunnel->awaitFirstLogin(stop).map([&] { return std::unique_ptr<Tunnel>(std::move(tunnel)); });
}

} // namespace topicscope
