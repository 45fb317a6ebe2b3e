#include "widgets/connections/connection_form.h"

#include "models/base/files.h"
#include "models/profiles/client_config.h"
#include "widgets/connections/route_dialog.h"
#include "widgets/connections/security_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/profile_badge.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QProgressBar>
#include <QRegularExpression>
#include <QUrl>

namespace topicscope {

namespace {

const QString namespacesKey = "pulsar.namespaces";

/// Says what connecting would start, since a file may come from someone else.
QString importNotes(const ClientConfig& config)
{
    QStringList notes;
    if (!config.route.ssh.isEmpty()) {
        notes.append(QString("Test and Connect will run ssh, to log in to %1.").arg(config.route.ssh));
    }
    if (const QString program = loginProgram(config.settings); !program.isEmpty()) {
        notes.append(
            QString("Test and Connect may run %1, and will give the servers a token in your name.").arg(program));
    }
    if (!config.ignored.isEmpty()) {
        notes.append("Ignored: " + config.ignored.mid(0, 40).join(", ") + '.');
    }
    return notes.join('\n');
}

} // namespace

ConnectionForm::ConnectionForm(ProfileStore store, ConnectOptions options, std::shared_ptr<Keychain> keychain)
    : m_store(std::move(store)), m_options(std::move(options)), m_keychain(std::move(keychain)),
      m_saved(new QListWidget), m_name(ui::textBox("profileName", "Needed only to save the connection")),
      m_servers(ui::textBox("servers")), m_registry(ui::textBox("registry", "Optional: http://host:port")),
      m_kafkaConnect(ui::textBox("connectUrl", findSettingKind(connectUrlKey)->hint)),
      m_namespaces(ui::textBox("namespaces", findSettingKind(namespacesKey)->hint)), m_form(ui::form()),
      m_security(ui::shrinkable(ui::label({}, "securitySummary"))),
      m_routeSummary(ui::shrinkable(ui::label({}, "routeSummary"))),
      m_offerMap(ui::button("Map the addresses…", "offerMap")), m_colour(ui::comboBox("colour")),
      m_readOnly(new QCheckBox("Read-only")), m_steps(ui::note({}, "steps")), m_remove(ui::button("Forget", "forget")),
      m_cancel(ui::button("Cancel", "cancelConnect")), m_progress(ui::busyBar()), m_banner(new Banner("connectBanner"))
{
    m_saved->setObjectName("savedConnections");
    m_saved->setAccessibleName("Saved connections");
    m_saved->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);
    m_saved->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QPushButton* save = ui::button("Save", "saveProfile");
    QPushButton* test = ui::button("Test", "testConnection");
    QPushButton* open = ui::button("Connect", "connect", "primary");
    m_form->addRow("Bootstrap servers", m_servers);
    m_form->addRow("Route", buildRouteRow());
    m_form->addRow("Security", buildSecurityRow());
    m_form->addRow("Schema registry", m_registry);
    m_form->addRow("Kafka Connect", m_kafkaConnect);
    m_form->addRow("Namespaces", m_namespaces);
    m_form->addRow("Name", ui::row({{m_name, 1}, m_colour, m_readOnly}));
    m_name->setAccessibleName("Name");
    m_colour->setAccessibleName("Colour");
    m_colour->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const QString& colour : profileColours) {
        m_colour->addItem(swatch(colour), colour == "none" ? "no colour" : colour);
    }
    m_readOnly->setObjectName("readOnly");
    m_readOnly->setToolTip("Blocks every change, including changes from the lab and the command line.");
    ui::fill(this,
             ui::row({ui::column({ui::heading("Saved connections"), m_saved}),
                      {ui::column({buildHeading(),
                                   m_form,
                                   ui::row({save, m_remove, {}, m_cancel, test, open}),
                                   m_progress,
                                   m_steps,
                                   m_banner,
                                   ui::row({m_offerMap, {}}),
                                   {}}),
                       1}}),
             0);
    layout()->setSpacing(ui::pageMargin);
    setBusy(false);
    showProfile({});

    connect(m_saved, &QListWidget::currentRowChanged, this, &ConnectionForm::showSelected);
    connect(m_saved, &QListWidget::itemActivated, this, [this] {
        if (!selectedName().isEmpty()) {
            attempt(true);
        }
    });
    connect(test, &QPushButton::clicked, this, [this] { attempt(false); });
    connect(open, &QPushButton::clicked, this, [this] { attempt(true); });
    for (const QLineEdit* box : {m_servers, m_registry, m_kafkaConnect, m_namespaces, m_name}) {
        connect(box, &QLineEdit::returnPressed, open, &QPushButton::click);
    }
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_attempt.cancel();
        ++m_generation;
        setBusy(false);
    });
    connect(save, &QPushButton::clicked, this, [this] { withKeptSecrets([this] { this->save(); }); });
    connect(m_remove, &QPushButton::clicked, this, [this] { withKeptSecrets([this] { forget(); }); });
}

QLayout* ConnectionForm::buildHeading()
{
    QBoxLayout* heading = ui::row({ui::heading("Connect to")});
    m_kinds = ui::addSegments(heading, "kind", {"Kafka", "Pulsar"}, this);
    heading->addStretch();
    connect(m_kinds, &QButtonGroup::idClicked, this, [this](int id) { chooseKind(static_cast<ClusterKind>(id)); });
    connect(m_servers, &QLineEdit::textChanged, this, [this] { m_security->setText(typedProfile().securityText()); });
    connect(m_servers, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (m_kind == ClusterKind::Kafka && m_settings.isEmpty() && m_registry->text().isEmpty() &&
            m_kafkaConnect->text().isEmpty() && text.contains(QRegularExpression("^\\s*(https?|pulsar[+sl]*)://"))) {
            chooseKind(ClusterKind::Pulsar);
        }
    });
    return heading;
}

void ConnectionForm::chooseKind(ClusterKind kind)
{
    Profile profile = typedProfile();
    profile.switchTo(kind);
    setSettings(profile.kind, profile.settings);
    m_banner->hide();
}

QLayout* ConnectionForm::buildSecurityRow()
{
    QPushButton* edit = ui::button("Edit…", "editSecurity");
    QPushButton* importButton = ui::button("Import…", "importConfig");
    QPushButton* exportButton = ui::button("Export…", "exportConfig");
    importButton->setToolTip("Read a Java client.properties, a kcat config or Pulsar's client.conf.");
    exportButton->setToolTip("Write this connection to a file, without its secrets.");
    const QString filter = "Client configs (*.properties *.conf *.config);;All files (*)";
    connect(edit, &QPushButton::clicked, this, [this] {
        withKeptSecrets([this] {
            editSecurity(this, typedProfile(), [this](const Settings& edited) { setSettings(m_kind, edited); });
        });
    });
    connect(importButton, &QPushButton::clicked, this,
            [this, filter] { ui::askOpenPath(this, filter, [this](const QString& path) { importFile(path); }); });
    connect(exportButton, &QPushButton::clicked, this, [this, filter] {
        ui::askSavePath(this, "connection.properties", filter, [this](const QString& path) {
            m_banner->showResult(writeFile(path, exportClientConfig(typedProfile())), "Exported, without secrets.");
        });
    });
    return ui::row({{m_security, 1}, edit, importButton, exportButton});
}

QLayout* ConnectionForm::buildRouteRow()
{
    QPushButton* edit = ui::button("Edit…", "editRoute");
    edit->setAccessibleName("Edit the route");
    edit->setToolTip("Connect through SSH, a SOCKS5 proxy or port-forwards.");
    const auto take = [this](const NetworkRoute& edited) {
        setRoute(edited);
        m_steps->hide();
        m_banner->hide();
    };
    connect(edit, &QPushButton::clicked, this, [this, take] { editRoute(this, m_route, {}, take); });
    connect(m_offerMap, &QPushButton::clicked, this, [this, take] { editRoute(this, m_route, m_offeredMap, take); });
    return ui::row({{m_routeSummary, 1}, edit});
}

void ConnectionForm::setRoute(const NetworkRoute& route)
{
    m_route = route;
    m_routeSummary->setText(route.direct() ? "Direct" : route.text());
    m_routeSummary->setToolTip(format::tooltip(route.mapEntries().mid(0, 20).join('\n')));
    m_offerMap->hide();
}

void ConnectionForm::importFile(const QString& path)
{
    const auto config = readClientConfig(path);
    if (!config) {
        m_banner->showError(config.error());
        return;
    }
    if (config->settings.isEmpty() && config->bootstrapServers.isEmpty()) {
        m_banner->showMessage(Tone::Warning,
                              "That file names no servers and no security settings, so nothing was changed.");
        return;
    }
    Profile profile = typedProfile();
    profile.name = m_name->text();
    // Servers left over from another connection must not be sent this file's password.
    profile.bootstrapServers = config->bootstrapServers.isEmpty() ? profile.bootstrapServers : QString();
    profile.schemaRegistry = config->schemaRegistry.isEmpty() ? profile.schemaRegistry : QString();
    profile.route = config->route.direct() ? profile.route : NetworkRoute();
    config->applyTo(profile);
    showProfile(profile);
    m_banner->showMessage(Tone::Good, "Imported.", importNotes(*config));
}

void ConnectionForm::withKeptSecrets(const std::function<void()>& next)
{
    if (selectedName().isEmpty() || missingSecrets(m_kind, m_settings).empty()) {
        next();
        return;
    }
    m_keychain->read(selectedName(), this, [this, next, generation = ++m_generation](const Settings& secrets) {
        if (generation == m_generation) {
            Profile filled{.settings = m_settings, .kind = m_kind};
            filled.fillSecrets(secrets);
            m_settings = filled.settings;
            next();
        }
    });
}

void ConnectionForm::save()
{
    Profile profile = typedProfile();
    profile.name = m_name->text().trimmed();
    const QString previous = selectedName();
    const Profile* stored = previous.isEmpty() ? nullptr : &m_profiles[m_saved->currentRow() - 1];
    const bool hadSecrets = stored && !missingSecrets(stored->kind, stored->settings).empty();
    const auto saved = m_store.save(profile, previous);
    const Settings secrets = secretsOf(profile.settings);
    const QString openTabs =
        previous.isEmpty() && !profile.readOnly
            ? ""
            : " If this connection is open in a tab, close the tab and connect again to use the new settings.";
    m_banner->showResult(saved, "Saved." + openTabs);
    if (!saved) {
        return;
    }
    reload(profile.name);
    const auto tidy = [this, previous, stale = hadSecrets && (previous != profile.name || secrets.isEmpty())] {
        if (stale) {
            m_keychain->write(previous, {}, this, [](const Result<>&) {});
        }
    };
    if (secrets.isEmpty()) {
        tidy();
        return;
    }
    m_keychain->write(profile.name, secrets, this, [this, tidy, openTabs](const Result<>& kept) {
        if (kept) {
            tidy();
            m_banner->showMessage(Tone::Good, "Saved, with its secrets in the keychain." + openTabs);
        } else {
            m_banner->showMessage(Tone::Warning,
                                  "Saved without its secrets, which will be asked for each time." + openTabs,
                                  kept.error().text());
        }
    });
}

/// The form keeps the values, secrets included, so Save undoes an accidental removal.
void ConnectionForm::forget()
{
    const QString name = selectedName();
    const auto removed = m_store.remove(name);
    if (removed && !secretsOf(m_settings).isEmpty()) {
        m_keychain->write(name, {}, this, [](const Result<>&) {});
    }
    reload({});
    m_banner->showResult(removed, "Removed the saved connection. To restore it, click Save.");
}

void ConnectionForm::showEvent(QShowEvent* /*event*/)
{
    reload(selectedName());
    m_servers->setFocus();
}

void ConnectionForm::open(const Profile& profile)
{
    reload(profile.name);
    showProfile(profile);
    attempt(true);
}

Profile ConnectionForm::typedProfile() const
{
    const QString name = m_name->text().trimmed();
    const QString servers = m_servers->text().trimmed();
    const bool pulsar = m_kind == ClusterKind::Pulsar;
    Settings settings = m_settings;
    settings.remove(namespacesKey);
    if (const QString namespaces = m_namespaces->text().trimmed(); pulsar && !namespaces.isEmpty()) {
        settings.insert(namespacesKey, namespaces);
    }
    settings.remove(connectUrlKey);
    if (const QString url = m_kafkaConnect->text().trimmed(); !pulsar && !url.isEmpty()) {
        settings.insert(connectUrlKey, url);
    }
    const QString firstServer = pulsar ? QUrl(servers).authority().section('@', -1) : servers.section(',', 0, 0);
    Profile profile{name,
                    servers,
                    pulsar ? QString() : m_registry->text().trimmed(),
                    settings,
                    profileColours[m_colour->currentIndex()],
                    m_readOnly->isChecked(),
                    m_kind,
                    m_route};
    profile.name = name.isEmpty() ? profile.withTunnel(firstServer) : name;
    return profile;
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
        auto* item = new QListWidgetItem(swatch(profile.colour), profile.name, m_saved);
        item->setToolTip(format::tooltip(profile.bootstrapServers));
        if (profile.name == select) {
            m_saved->setCurrentItem(item);
        }
    }
    m_remove->setEnabled(m_saved->currentRow() > 0);
}

void ConnectionForm::showSelected()
{
    showProfile(m_saved->currentRow() > 0 ? m_profiles[m_saved->currentRow() - 1] : Profile());
    m_remove->setEnabled(m_saved->currentRow() > 0);
    m_banner->hide();
}

void ConnectionForm::showProfile(const Profile& profile)
{
    m_name->setText(profile.name);
    m_servers->setText(profile.bootstrapServers);
    m_registry->setText(profile.schemaRegistry);
    m_colour->setCurrentIndex(static_cast<int>(profileColours.indexOf(profile.colour)));
    m_readOnly->setChecked(profile.readOnly);
    setRoute(profile.route);
    setSettings(profile.kind, profile.settings);
}

void ConnectionForm::setSettings(ClusterKind kind, const Settings& settings)
{
    ++m_generation;
    m_kind = kind;
    m_settings = settings;
    const bool pulsar = kind == ClusterKind::Pulsar;
    m_kinds->button(static_cast<int>(kind))->setChecked(true);
    m_servers->setPlaceholderText(pulsar ? "http://host:8080 or https://host:8443" : "host:port, host:port");
    static_cast<QLabel*>(m_form->labelForField(m_servers))->setText(pulsar ? "Service URL" : "Bootstrap servers");
    m_form->setRowVisible(m_registry, !pulsar);
    m_form->setRowVisible(m_namespaces, pulsar);
    m_form->setRowVisible(m_kafkaConnect, !pulsar);
    m_kafkaConnect->setText(settings.value(connectUrlKey));
    m_namespaces->setText(settings.value(namespacesKey));
    m_security->setText(typedProfile().securityText());
    m_steps->hide();
}

void ConnectionForm::attempt(bool keep)
{
    withKeptSecrets([this, keep] {
        const Profile profile = typedProfile();
        if (profile.secretsToAskFor().empty()) {
            connectWith(profile, keep);
        } else {
            askForSecrets(this, profile, [this, keep](const Profile& whole) { connectWith(whole, keep); });
        }
    });
}

void ConnectionForm::connectWith(const Profile& profile, bool keep)
{
    m_banner->hide();
    m_steps->clear();
    m_steps->hide();
    setBusy(true);
    m_offerMap->hide();
    m_attempt.start([this, profile, keep, options = m_options](const TaskContext& task) mutable {
        options.passed = [&](const QString& step) {
            task.post([this, step] {
                m_steps->setText((m_steps->text() + "\n✔ " + step).trimmed());
                m_steps->show();
            });
        };
        const auto connection = connectTo(profile, task.stop(), options);
        task.post([this, connection, keep] { report(connection, keep); });
    });
}

void ConnectionForm::report(const Result<Connection>& connection, bool keep)
{
    setBusy(false);
    m_offeredMap.clear();
    for (const Error& error : connection ? connection->warnings : std::vector{connection.error()}) {
        m_offeredMap += error.offeredMap;
    }
    m_offerMap->setVisible(!m_offeredMap.isEmpty());
    if (!connection) {
        m_banner->showError(connection.error());
        if (connection.error().kind == ErrorKind::NotAuthorized && m_namespaces->isVisible()) {
            m_namespaces->setFocus();
        }
        emit failed(connection.error());
    } else if (keep) {
        m_steps->hide();
        emit connected(*connection);
    } else if (!connection->warnings.empty()) {
        Error all = connection->warnings.front();
        for (const Error& other : std::span(connection->warnings).subspan(1)) {
            all.advice += '\n' + other.summary;
        }
        m_banner->showError(all, Tone::Warning);
    } else {
        const Metadata& metadata = connection->metadata;
        m_banner->showMessage(Tone::Good, "The connection works.",
                              QString("Reached %1, with %2.")
                                  .arg(format::counted(std::ssize(metadata.brokers), "broker"),
                                       format::counted(std::ssize(metadata.topics), "topic")));
    }
}

void ConnectionForm::setBusy(bool busy)
{
    m_progress->setVisible(busy);
    m_cancel->setVisible(busy);
}

} // namespace topicscope
