#include "widgets/topics/keys_tab.h"

#include "models/base/bytes.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/sample_bar.h"

#include <QButtonGroup>
#include <QScrollArea>
#include <QStyle>
#include <QTimer>

namespace topicscope {
namespace {

/// The topic's own key format, unless that cannot be used: the Messages tab says why. The sample has no windows.
std::shared_ptr<const Codec> keyCodec(const TopicFormats& formats, const Diagnosis& diagnosis,
                                      const SchemaSources& sources, const std::stop_token& stop)
{
    auto codec = Codec::open(formats.key.format == Format::Windowed ? FormatChoice() : formats.key,
                             {diagnosis.sample.topic, Part::Key}, sources)
                     .value_or(std::make_shared<const Codec>(Format::Auto));
    for (const RankedKey& each : diagnosis.census.hottest(limits::listedKeys)) {
        codec->prepare(diagnosis.sample.keys[each.key], {}, stop);
    }
    return codec;
}

} // namespace

KeysTab::KeysTab(MessageContext context)
    : m_context(std::move(context)), m_bar(new SampleBar("keys")), m_lab(ui::button("Open in the lab", "sampleToLab")),
      m_anotherKey(ui::button("Try another key", "tryAnotherKey")), m_problem(new Banner("sampleProblem", false)),
      m_cause(new Banner("cause", false)), m_writers(new Banner("writers", false)),
      m_figures(ui::shrinkable(ui::label({}, "keyFigures"))), m_keysTitle(ui::shrinkable(ui::label({}, "keysTitle"))),
      m_everyPartition(ui::button("Show all", "everyPartition")), m_spread(new RowTable(keySpreadColumns())),
      m_spreadTable(new DataTable("keySpread", "Keys in each partition", m_spread)),
      m_keys(new RowTable(hotKeyColumns())), m_keysTable(new DataTable("hotKeys", "Hottest keys", m_keys)),
      m_results(buildResults())
{
    ui::fill(this, ui::column({ui::row({{m_bar, 1}, m_lab, m_anotherKey}), m_problem, {m_results, 1000}, {}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);

    connect(&m_context.workspace.workbench(), &Workbench::masksChanged, this, [this] { setTopic(QString(m_topic)); });
    connect(&m_context.workspace.metadataPoller(), &Poller::updated, this, [this] {
        const Topic* topic = m_context.workspace.metadata().find(m_topic);
        if (topic && m_diagnosis && !m_bar->sampling() && topic->partitionCount() > m_diagnosis->sample.partitions) {
            m_problem->showMessage(Tone::Warning,
                                   QString("This sample is from before the topic grew to %1.")
                                       .arg(format::counted(topic->partitionCount(), "partition")),
                                   "Sample again to see the change.");
        }
    });
    m_anotherKey->setToolTip(
        "Ranks the fields and headers of this topic's records as alternative keys. Nothing is changed.");
    connect(m_bar, &SampleBar::sampleRequested, this, &KeysTab::sample);
    connect(m_lab, &QPushButton::clicked, this, [this] { emit labRequested(*m_diagnosis, m_request, "compare"); });
    connect(m_anotherKey, &QPushButton::clicked, this, [this] { emit labRequested(*m_diagnosis, m_request, "rekey"); });
    connect(m_listing, &QButtonGroup::idClicked, this, &KeysTab::showKeys);
    connect(m_spreadTable, &DataTable::selectedKeyChanged, this, &KeysTab::showKeys);
    connect(m_everyPartition, &QPushButton::clicked, m_spreadTable, &DataTable::clearSelection);
    connect(m_keysTable, &DataTable::keyActivated, this, &KeysTab::chooseKey);
    m_keysTable->addAction("Find records with this key", this, [this] { chooseKey(m_keysTable->selectedKey()); });
}

QWidget* KeysTab::buildResults()
{
    QBoxLayout* keysHeader = ui::row({{m_keysTitle, 1}, m_everyPartition});
    m_listing = ui::addSegments(keysHeader, "listing", {"Hottest", "Split"}, this);
    m_listing->button(1)->setToolTip("Keys found in more than one partition. Their records can be read out of order.");
    m_figures->setMinimumHeight(m_everyPartition->sizeHint().height());
    m_keysTitle->setMinimumHeight(m_everyPartition->sizeHint().height());
    m_spreadTable->setSelectionMode(QAbstractItemView::SingleSelection);
    m_spreadTable->setMinimumHeight(fontMetrics().height() * 10);
    QWidget* content = ui::panel(ui::column(
        {ui::row({{m_cause, 1}, {m_writers, 1}}),
         {ui::row({{ui::column({m_figures, m_spreadTable}), 1}, {ui::column({keysHeader, m_keysTable}), 1}}), 1}}));
    return ui::scrolling(content);
}

void KeysTab::setTopic(const QString& topic)
{
    m_topic = topic;
    m_bar->setRange({});
    m_diagnosis.reset();
    m_spreadTable->clearFilter();
    m_keysTable->clearFilter();
    m_results->hide();
    m_problem->hide();
    showIdle();
    m_unsampled = true;
    if (isVisible()) {
        sample();
    }
}

void KeysTab::setRange(const TimeRange& range)
{
    m_bar->setRange(range);
    m_unsampled = true;
    if (isVisible()) {
        sample();
    }
}

void KeysTab::showEvent(QShowEvent* /*event*/)
{
    if (m_unsampled) {
        sample();
    }
}

void KeysTab::showIdle()
{
    m_bar->showIdle(m_diagnosis ? m_diagnosis->sample.extent() : QString());
    m_lab->setEnabled(m_diagnosis != nullptr);
    m_anotherKey->setEnabled(m_diagnosis != nullptr);
    // Trying another key is the fix when the keys cause the skew.
    m_anotherKey->setProperty("look", m_diagnosis && m_diagnosis->causes.front().isAboutKeys() ? "primary" : "");
    m_anotherKey->style()->polish(m_anotherKey);
}

void KeysTab::sample()
{
    m_unsampled = false;
    const Topic* topic = m_context.workspace.metadata().find(m_topic);
    if (!topic) {
        present(noSuchTopic(m_topic), {}, {});
        return;
    }
    SampleRequest request = m_bar->request();
    request.masks = m_context.workspace.workbench().masks();
    m_bar->start([this, cluster = m_context.workspace.cluster(), sources = m_context.workspace.schemaSources(),
                  topic = *topic,
                  formats = m_context.formats.load().value_or(QHash<QString, TopicFormats>()).value(m_topic),
                  request](const TaskContext& task, const std::function<void(double)>& progress) {
        const auto found = diagnose(*cluster, topic, request, task.stop(), progress);
        const auto codec = found ? keyCodec(formats, **found, sources, task.stop()) : nullptr;
        task.post([this, request, found, codec,
                   spread = found ? keySpreadRows(**found, *codec) : std::vector<KeySpreadRow>()] {
            m_request = request;
            present(found, codec, spread);
        });
    });
}

void KeysTab::present(const Result<SharedDiagnosis>& found, std::shared_ptr<const Codec> codec,
                      std::vector<KeySpreadRow> spread)
{
    m_listingKeys.cancel();
    m_diagnosis = found.value_or(nullptr);
    m_codec = std::move(codec);
    showIdle();
    m_results->setVisible(found.has_value());
    if (!found) {
        m_problem->showError(found.error(), found.error().kind == ErrorKind::NotFound ? Tone::Normal : Tone::Bad);
        return;
    }
    const auto& [sample, census, authorship, causes] = *m_diagnosis;
    m_problem->showMessage(Tone::Warning, sample.caveats.value(0), sample.caveats.mid(1).join(' '));
    m_problem->setVisible(!sample.caveats.isEmpty());

    QStringList more{causes.front().advice};
    for (const Cause& cause : std::span(causes).subspan(1)) {
        more.append(cause.statement + ' ' + cause.advice);
    }
    const Tone tone = causes.front().kind == Cause::Kind::Even ? Tone::Good : Tone::Normal;
    m_cause->showMessage(causes.front().isFault() ? Tone::Warning : tone, causes.front().statement, more.join('\n'));
    m_writers->showMessage(census.splitCount() > 0 ? Tone::Warning : Tone::Normal, m_diagnosis->writersStatement(),
                           m_diagnosis->writersDetails().join('\n'));
    m_figures->setText(m_diagnosis->figures());
    m_figures->setToolTip(format::tooltip(m_figures->text()));
    m_listing->button(1)->setText(QString("Split (%1)").arg(format::count(census.splitCount())));
    m_spreadTable->clearSelection();
    m_spread->setRows(std::move(spread));
    for (int row = 0; row < m_spread->rowCount(); ++row) {
        if (const KeySpreadRow& shown = m_spread->row(row); shown.keys.share == shown.load.most) {
            // The table has its size only once the results are laid out.
            QTimer::singleShot(0, this, [this, row] { m_spreadTable->scrollTo(m_spread->index(row, 0)); });
            break;
        }
    }
    showKeys();
}

void KeysTab::showKeys()
{
    if (!m_diagnosis) {
        return;
    }
    const QString selected = m_spreadTable->selectedKey();
    const auto partition = selected.isEmpty() ? std::nullopt : std::optional(selected.toInt());
    const bool splitOnly = m_listing->checkedId() == 1;
    m_keysTable->clearSelection();
    m_keys->setRows({});
    m_keysTable->setEmptyText("Loading…");
    m_listingKeys.run(
        [diagnosis = m_diagnosis, codec = m_codec, partition, splitOnly](const std::stop_token&) {
            return hotKeyRows(*diagnosis, partition, splitOnly, *codec);
        },
        [this, selected, splitOnly](std::vector<HotKeyRow> rows) {
            m_keys->setRows(std::move(rows));
            m_keysTable->scrollToTop();
            m_keysTable->setEmptyText(splitOnly ? "No sampled key is in more than one partition."
                                                : "No keys were sampled.");
            m_keysTitle->setText(
                (m_keys->rowCount() == limits::listedKeys ? "Top " + format::count(limits::listedKeys) : "Keys") +
                (selected.isEmpty() ? " in all partitions" : " in partition " + selected));
        });
    m_everyPartition->setVisible(partition.has_value());
}

void KeysTab::chooseKey(const QString& index)
{
    // The search box would show a masked key.
    if (const HotKeyRow* row = m_keys->find(index);
        row && !m_diagnosis->sample.masks.hidesRawKey(m_diagnosis->sample.keys[row->index])) {
        m_listingKeys.run([codec = m_codec, key = m_diagnosis->sample.keys[row->index]](
                              const std::stop_token&) { return codec->decode(key); },
                          [this](const Result<Decoded>& decoded) {
                              if (decoded) {
                                  emit keyChosen(toText(decoded->text));
                              }
                          });
    }
}

} // namespace topicscope
