#include "widgets/problems/report_actions.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/window_settings.h"

#include <QClipboard>
#include <QMenu>

namespace topicscope {
namespace {

const QString maskKeysSetting = "maskKeysInReports";

/// Builds one report at a time, for as long as the banner's page lives.
class ReportMaker : public QObject {
public:
    ReportMaker(Workspace& workspace, Banner* messages, ReportScope scope)
        : QObject(messages), m_workspace(workspace), m_messages(messages), m_scope(std::move(scope))
    {
    }

    /// With an empty path, the report goes to the clipboard.
    void make(const QString& path)
    {
        ReportRequest request = m_scope();
        request.maskKeys = WindowSettings().value(maskKeysSetting).toBool();
        m_messages->showMessage(Tone::Normal, "Making the report…");
        m_task.run(
            [cluster = m_workspace.cluster(), source = m_workspace.reportSource(request), request,
             path](const std::stop_token& stop) {
                return buildReport(*cluster, source, request, stop)
                    .and_then([&](const Report& report) -> Result<QString> {
                        return path.isEmpty() ? markdownOf(report)
                                              : saveReport(report, path).map([] { return QString(); });
                    });
            },
            [this, path](const Result<QString>& markdown) {
                if (markdown && path.isEmpty()) {
                    QGuiApplication::clipboard()->setText(*markdown);
                }
                m_messages->showResult(markdown.map([](const QString&) {}),
                                       path.isEmpty() ? "Copied the report as Markdown." : "Saved " + path);
            });
    }

    void askForPath()
    {
        const ReportRequest request = m_scope();
        const QString subject = QStringList{shortName(request.topic), request.group}.join(' ').trimmed();
        ui::askSavePath(m_messages->parentWidget(),
                        ui::fileStem(subject.isEmpty() ? m_workspace.profile().name : subject) + "-report.html",
                        "Web page (*.html);;Markdown (*.md)", [this](const QString& path) { make(path); });
    }

private:
    Workspace& m_workspace;
    Banner* m_messages;
    ReportScope m_scope;
    Task m_task;
};

} // namespace

void addReportActions(QWidget* menu, Workspace& workspace, Banner* messages, const ReportScope& scope)
{
    auto* maker = new ReportMaker(workspace, messages, scope);
    menu->addAction("Copy as report", maker, [maker] { maker->make({}); })->setObjectName("copyReport");
    menu->addAction("Save report…", maker, [maker] { maker->askForPath(); })->setObjectName("saveReport");
}

void addMaskKeysAction(QMenu* menu)
{
    QAction* mask = menu->addAction("Mask keys in reports");
    mask->setObjectName("maskKeys");
    mask->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow, mask,
                     [mask] { mask->setChecked(WindowSettings().value(maskKeysSetting).toBool()); });
    QObject::connect(mask, &QAction::triggered, mask,
                     [](bool masked) { WindowSettings().setValue(maskKeysSetting, masked); });
}

QPushButton* reportButton(Workspace& workspace, Banner* messages, const ReportScope& scope)
{
    QPushButton* button = ui::button("Report ▾", "report", "segment");
    auto* menu = new QMenu(button);
    addReportActions(menu, workspace, messages, scope);
    button->setMenu(menu);
    return button;
}

} // namespace topicscope
