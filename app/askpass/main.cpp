#include <QCoreApplication>
#include <QLocalSocket>

#include <cstdio>

/// ssh runs this with a prompt as its argument, and reads the answer from its output. It passes the prompt on to the
/// window as one line: ssh's hint, a colon, and the text in Base64. No line in return means that the user declined.
int main(int argc, char** argv)
{
    const QByteArray prompt = argc > 1 ? argv[1] : "";
    const QCoreApplication application(argc, argv);
    QLocalSocket window;
    window.connectToServer(qEnvironmentVariable("TOPICSCOPE_ASKPASS_SOCKET"));
    if (!window.waitForConnected()) {
        return 1;
    }
    window.write(qgetenv("SSH_ASKPASS_PROMPT") + ':' + prompt.toBase64() + '\n');
    while (!window.canReadLine() && window.waitForReadyRead(-1)) {
    }
    return window.canReadLine() && std::fputs(window.readLine().constData(), stdout) >= 0 ? 0 : 1;
}
