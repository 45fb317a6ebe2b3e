#include "models/net/logins/cloud_program.h"

#include "models/base/subprocess.h"

#include <QJsonDocument>
#include <QStandardPaths>

namespace topicscope {

Result<QJsonObject> CloudProgram::ask(const std::stop_token& stop) const
{
    const QString path = QStandardPaths::findExecutable(name);
    if (path.isEmpty()) {
        return fail(ErrorKind::Authentication,
                    QString("This login needs the program %1, which was not found.").arg(name), {},
                    QString("Install %1, and then run: %2").arg(product, signIn));
    }
    const auto output = outputOf({path, arguments}, stop);
    if (!output) {
        return refusal(output.error().detail);
    }
    return QJsonDocument::fromJson(output->toUtf8()).object();
}

Failure CloudProgram::refusal(const QString& detail) const
{
    return fail(ErrorKind::Authentication, QString("The program %1 gave no credentials.").arg(name), detail,
                "If you are not signed in, or your sign-on has expired, run: " + signIn);
}

} // namespace topicscope
