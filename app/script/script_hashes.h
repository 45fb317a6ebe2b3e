#pragma once

#include <QJSValue>
#include <QObject>

namespace topicscope {

/// The hash functions offered to scripts. A script sees only wrappers, never this object.
class ScriptHashes : public QObject {
    Q_OBJECT

public:
    static QStringList names();

    /// `which` is an index into names(). The input is a string or an ArrayBuffer.
    Q_INVOKABLE double of(int which, const QJSValue& input) const;
};

} // namespace topicscope
