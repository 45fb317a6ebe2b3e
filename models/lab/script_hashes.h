#pragma once

#include <QJSValue>
#include <QObject>

namespace topicscope {

/// Our hashes, for the script engine. The script sees only wrappers, never this object.
class ScriptHashes : public QObject {
    Q_OBJECT

public:
    static QStringList names();

    /// `which` indexes the names. The input is a string or an ArrayBuffer.
    Q_INVOKABLE double of(int which, const QJSValue& input) const;
};

} // namespace topicscope
