#include <QCoreApplication>
#include <QTableView>
#include <QTimer>

#include <cstdlib>

/// Preloaded into a program, it ends that as soon as the empty window or a list with topics has been painted.
namespace {

class PaintProbe : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* object, QEvent* event) override
    {
        if (event->type() == QEvent::Paint) {
            const auto* table = qobject_cast<QTableView*>(object->parent());
            if (table ? table->objectName() == "sidebarTopics" && table->model()->rowCount() > 0
                      : object->objectName() == "emptyWindow") {
                QTimer::singleShot(0, [] { std::_Exit(0); });
            }
        }
        return false;
    }
};

void install()
{
    QCoreApplication::instance()->installEventFilter(new PaintProbe(QCoreApplication::instance()));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(install)
