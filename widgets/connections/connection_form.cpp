#include "widgets/connections/connection_form.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QListWidget>
#include <QProgressBar>

namespace topicscope {

ConnectionForm::ConnectionForm(ProfileStore store, Resolver resolver)
    : m_store(std::move(store)), m_resolver(std::move(resolver)), m_saved(new QListWidget),
      m_name(ui::textBox("profileName", "Needed only to save it")),
      m_servers(ui::textBox("servers", "host:port, host:port")),
      m_registry(ui::textBox("registry", "Optional: http://host:port")), m_remove(ui::button("Forget", "forget")),
      m_cancel(ui::button("Cancel", "cancelConnect")), m_progress(ui::busyBar()), m_banner(new Banner("connectBanner"))
{
    m_saved->setObjectName("savedConnections");
    m_saved->setAccessibleName("Saved connections");
    m_saved->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);
    m_saved->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QPushButton* save = ui::button("Save", "saveProfile");
    QPushButton* test = ui::button("Test", "testConnection");
    QPushButton* open = ui::button("Connect", "connect", "primary");
    QFormLayout* form = ui::form();
    form->addRow("Bootstrap servers", m_servers);
    form->addRow("Schema registry", m_registry);
    form->addRow("Name", m_name);
    ui::fill(this,
             ui::row({ui::column({ui::heading("Saved connections"), m_saved}),
                      {ui::column({ui::heading("Connect to Kafka"),
                                   form,
                                   ui::row({save, m_remove, {}, m_cancel, test, open}),
                                   m_progress,
                                   m_banner,
                                   {}}),
                       1}}),
             0);
    layout()->setSpacing(ui::pageMargin);
    setBusy(false);

    connect(m_saved, &QListWidget::currentRowChanged, this, &ConnectionForm::showSelected);
    connect(m_saved, &QListWidget::itemActivated, this, [this] {
        if (!selectedName().isEmpty()) {
            attempt(true);
        }
    });
    connect(test, &QPushButton::clicked, this, [this] { attempt(false); });
    connect(open, &QPushButton::clicked, this, [this] { attempt(true); });
    for (const QLineEdit* box : {m_servers, m_registry, m_name}) {
        connect(box, &QLineEdit::returnPressed, open, &QPushButton::click);
    }
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_attempt.cancel();
        setBusy(false);
    });
    connect(save, &QPushButton::clicked, this, [this] {
        const Profile profile{m_name->text().trimmed(), m_servers->text().trimmed(), m_registry->text().trimmed()};
        const auto saved = m_store.save(profile, selectedName());
        if (saved) {
            reload(profile.name);
        }
        m_banner->showResult(saved, "Saved.");
    });
    connect(m_remove, &QPushButton::clicked, this, [this] {
        // The form keeps the values, so Save undoes a slip.
        const auto removed = m_store.remove(selectedName());
        reload({});
        m_banner->showResult(removed, "Forgotten. Save brings it back.");
    });
}

void ConnectionForm::showEvent(QShowEvent* /*event*/)
{
    reload(selectedName());
    m_servers->setFocus();
}

void ConnectionForm::open(const Profile& profile)
{
    reload(profile.name);
    m_name->setText(profile.name);
    m_servers->setText(profile.bootstrapServers);
    m_registry->setText(profile.schemaRegistry);
    attempt(true);
}

Profile ConnectionForm::typedProfile() const
{
    const QString name = m_name->text().trimmed();
    const QString servers = m_servers->text().trimmed();
    return {name.isEmpty() ? servers.section(',', 0, 0) : name, servers, m_registry->text().trimmed()};
}

/// The first row stands for a new connection.
QString ConnectionForm::selectedName() const
{
    return m_saved->currentRow() > 0 ? m_profiles[m_saved->currentRow() - 1].name : QString();
}

void ConnectionForm::reload(const QString& select)
{
    const QSignalBlocker keepForm(m_saved);
    const auto profiles = m_store.load();
    if (!profiles) {
        Error error = profiles.error();
        error.advice += " The file is left as it is. Connecting without saving still works.";
        m_banner->showError(error);
    }
    m_profiles = profiles.value_or(std::vector<Profile>());
    m_saved->clear();
    m_saved->addItem("+ New connection");
    m_saved->setCurrentRow(0);
    for (const Profile& profile : m_profiles) {
        auto* item = new QListWidgetItem(profile.name, m_saved);
        item->setToolTip(format::tooltip(profile.bootstrapServers));
        if (profile.name == select) {
            m_saved->setCurrentItem(item);
        }
    }
    m_remove->setEnabled(m_saved->currentRow() > 0);
}

void ConnectionForm::showSelected()
{
    const Profile profile = m_saved->currentRow() > 0 ? m_profiles[m_saved->currentRow() - 1] : Profile();
    m_name->setText(profile.name);
    m_servers->setText(profile.bootstrapServers);
    m_registry->setText(profile.schemaRegistry);
    m_remove->setEnabled(m_saved->currentRow() > 0);
    m_banner->hide();
}

void ConnectionForm::attempt(bool keep)
{
    const Profile profile = typedProfile();
    m_banner->hide();
    setBusy(true);
    m_attempt.run(
        [profile, resolver = m_resolver](const std::stop_token& stop) { return connectTo(profile, stop, resolver); },
        [this, profile, keep](const Result<Connection>& connection) {
            setBusy(false);
            if (!connection) {
                m_banner->showError(connection.error());
                emit failed(connection.error());
            } else if (keep) {
                emit connected(profile, *connection);
            } else if (!connection->warnings.empty()) {
                m_banner->showError(connection->warnings.front(), Tone::Warning);
            } else {
                const Metadata& metadata = connection->metadata;
                m_banner->showMessage(Tone::Good, "The connection works.",
                                      QString("Reached %1, with %2.")
                                          .arg(format::counted(std::ssize(metadata.brokers), "broker"),
                                               format::counted(std::ssize(metadata.topics), "topic")));
            }
        });
}

void ConnectionForm::setBusy(bool busy)
{
    m_progress->setVisible(busy);
    m_cancel->setVisible(busy);
}

} // namespace topicscope
