#include "widgets/topics/resize_dialog.h"

#include "models/cluster/changes.h"
#include "models/cluster/limits.h"
#include "widgets/messages/partitioner_box.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/spread_chart.h"
#include "widgets/shared/stat_tile.h"
#include "widgets/topics/count_chart.h"

#include <QProgressBar>

namespace topicscope {

struct ResizeDialog::Preview {
    Resize before;
    Resize after;
    std::vector<ResizeModel::Candidate> candidates;
    QStringList assumptions;
    bool pinned = false;
};

ResizeDialog::ResizeDialog(QWidget* parent, Workspace& workspace, const Topic& topic)
    : ChangeDialog(parent, "Add partitions to " + topic.name, "Add partitions"), m_partitions(topic.partitionCount()),
      // A smaller count is allowed here, because the broker's refusal explains more than a field that rejects input.
      m_total(ui::numberBox("partitions", 1, limits::partitions, m_partitions + 1)),
      m_partitioner(new PartitionerBox("resizePartitioner", {"As detected"},
                                       [](const Partitioner& each) { return !each.userCode(); })),
      m_basis(ui::note("Sampling the topic for a preview. You need not wait for it.", "previewBasis")),
      m_sampling(ui::busyBar()),
      m_movedKeys(new StatTile("Keys that move",
                               "The share of the sample's distinct keys that would go to a different partition.")),
      m_movedTraffic(
          new StatTile("Traffic that moves", "The share of records whose key would go to a different partition.")),
      m_skew(new StatTile("Skew", "The busiest partition's load, as a multiple of the average. 1× is even.")),
      m_busiest(new StatTile(
          "Busiest partition",
          "The busiest partition's share of the traffic. A single consumer has to keep up with this share.")),
      m_loads(new SpreadChart("resizeLoads", true)), m_counts(new CountChart), m_preview(buildPreview()),
      m_warning(new Banner("warning", false))
{
    widen(108);
    ignoreEnter();
    m_total->setAccessibleName("New total");
    m_total->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 12);
    body()->addLayout(ui::row({ui::label(QString("From %1 to").arg(format::counted(m_partitions, "partition"))),
                               m_total,
                               {},
                               ui::label("Partitioner"),
                               {m_partitioner, 3}}));
    for (QWidget* part : std::initializer_list<QWidget*>{m_preview, m_basis, m_sampling, m_warning}) {
        body()->addWidget(part);
    }
    m_sampling->show();
    showWarnings();

    connect(m_total, &QSpinBox::valueChanged, this, &ResizeDialog::recompute);
    connect(m_partitioner, &QComboBox::currentIndexChanged, this, &ResizeDialog::recompute);
    connect(m_counts, &CountChart::countClicked, m_total, &QSpinBox::setValue);
    connect(this, &QDialog::finished, &workspace, &Workspace::refresh);
    connect(this, &ChangeDialog::failed, &workspace, &Workspace::refresh);
    connect(this, &QDialog::accepted, this, [this] { emit grown(m_sentTotal); });

    const auto& cluster = workspace.cluster();
    m_sampleTask.start([this, cluster, topic](const TaskContext& task) {
        const auto found = diagnose(*cluster, topic, {}, task.stop(), [&](double share) {
            task.post([this, share] { ui::showProgress(m_sampling, share); });
        });
        task.post([this, found] { receiveSample(found); });
    });
    m_riskTask.run(
        [cluster, name = topic.name](const std::stop_token& stop) { return readResizeRisks(*cluster, name, stop); },
        [this](const ResizeRisks& risks) {
            m_risks = risks;
            showWarnings();
        });
    openFor([this, cluster, name = topic.name]() -> Change {
        m_sentTotal = m_total->value();
        return [cluster, name, count = m_sentTotal](const std::stop_token& stop) {
            return topicscope::growTopic(cluster, name, count, stop);
        };
    });
}

QWidget* ResizeDialog::buildPreview()
{
    for (QWidget* chart : std::initializer_list<QWidget*>{m_loads, m_counts}) {
        chart->setFixedHeight(fontMetrics().height() * 13);
        // A chart without data is hidden, but keeps its space so that the dialog does not jump.
        QSizePolicy policy = chart->sizePolicy();
        policy.setRetainSizeWhenHidden(true);
        chart->setSizePolicy(policy);
        chart->hide();
    }
    return ui::panel(ui::column({ui::row({{m_movedKeys, 1}, {m_movedTraffic, 1}, {m_skew, 1}, {m_busiest, 1}}),
                                 ui::row({{m_loads, 1}, {m_counts, 1}})}));
}

void ResizeDialog::receiveSample(const Result<SharedDiagnosis>& found)
{
    m_sampling->hide();
    if (!found) {
        m_preview->hide();
        m_partitioner->setEnabled(false);
        m_basis->setText("No preview: " + found.error().summary + " Partitions can still be added.");
        fitHeight();
        return;
    }
    m_diagnosis = *found;
    QStringList names;
    for (const Writer& writer : m_diagnosis->authorship.writers) {
        names.append(rulesName({writer.likeliest}));
    }
    names.removeDuplicates();
    m_partitioner->setItemText(0, names.isEmpty() ? "None detected" : "Detected: " + names.join(" and "));
    recompute();
}

void ResizeDialog::recompute()
{
    if (!m_diagnosis) {
        return;
    }
    m_previewTask.run(
        [diagnosis = m_diagnosis, chosen = m_partitioner->partitioner(),
         total = std::max(m_total->value(), m_partitions)](const std::stop_token& stop) {
            const ResizeModel model(*diagnosis, chosen);
            return Preview{model.at(diagnosis->sample.partitions), model.at(total), model.candidates(total, stop),
                           model.assumptions(), model.pinned()};
        },
        [this](const Preview& preview) { present(preview); });
}

void ResizeDialog::present(const Preview& preview)
{
    m_loads->show();
    m_counts->show();
    const Load before = preview.before.load();
    const Load after = preview.after.load();
    m_movedKeys->setValue(format::percent(preview.after.movedKeys));
    m_movedTraffic->setValue(format::percent(preview.after.movedRecords));
    m_skew->setValue(format::skew(before.skew()) + " → " + format::skew(after.skew()));
    m_busiest->setValue(format::percent(before.most) + " → " + format::percent(after.most));

    const auto records = [this, traffic = m_diagnosis->sample.traffic()](const std::vector<double>& loads) {
        std::vector<std::int64_t> counts(std::max(m_total->value(), m_partitions));
        std::ranges::transform(loads, counts.begin(), [&](double share) { return std::llround(share * traffic); });
        return counts;
    };
    m_loads->setBars({.predicted = records(preview.before.loads),
                      .observed = records(preview.after.loads),
                      .names = {"Before", "After"}});
    m_counts->setCandidates(preview.candidates, preview.after.partitions);
    const TopicSample& sample = m_diagnosis->sample;
    QStringList basis = QStringList(sample.extent() + '.') + sample.caveats + preview.assumptions;
    for (const ResizeModel::Candidate& each : preview.candidates) {
        if (each.partitions == 2 * m_partitions && each.movedKeys < preview.after.movedKeys - 0.05) {
            basis.append(QString("Doubling to %1 would move only %2 of the keys.")
                             .arg(format::count(each.partitions), format::percent(each.movedKeys)));
        }
    }
    m_basis->setText(basis.join(' '));
    m_pinned = preview.pinned;
    showWarnings();
}

void ResizeDialog::showWarnings()
{
    QStringList lines{"Partitions cannot be removed later. When a key moves, its old records stay in the old "
                      "partition, so its records "
                      "may be read out of order."};
    lines += m_risks ? m_risks->warnings(m_pinned) : QStringList("Checking for compaction and for groups…");
    m_warning->showMessage(Tone::Warning, "This cannot be undone, and it moves keys.", "• " + lines.join("\n• "));
    fitHeight();
}

} // namespace topicscope
