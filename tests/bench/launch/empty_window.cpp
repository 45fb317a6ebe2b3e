#include <QApplication>
#include <QWidget>

/// The peer for the time that a launch takes.
int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QWidget window;
    window.setObjectName("emptyWindow");
    window.resize(1280, 800);
    window.show();
    return QApplication::exec();
}
