#include "models/tables/jumps.h"

#include <QSet>

namespace topicscope {
namespace {

const QStringList kindNames{"tab", "page", "topic", "group", "broker", "connector", "connection", "action"};
const QStringList kindIcons{"tab", "overview", "topics", "groups", "connection", "connect", "connection", "action"};

enum class Fit { Whole, Start, InTitle, Elsewhere, None };

/// Names match anywhere, but action and page titles only at the start of a word: "or" must not find "Export" or "Sort".
bool titleHas(const Jump& jump, const QString& word)
{
    const bool prose = jump.kind == Jump::Kind::Action || jump.kind == Jump::Kind::Page;
    for (qsizetype at = -1; (at = jump.title.indexOf(word, at + 1, Qt::CaseInsensitive)) >= 0;) {
        if (!prose || at == 0 || !jump.title[at - 1].isLetter()) {
            return true;
        }
    }
    return false;
}

Fit fitOf(const Jump& jump, const QString& text, const QStringList& words)
{
    if (jump.title.startsWith(text, Qt::CaseInsensitive)) {
        return jump.title.size() == text.size() ? Fit::Whole : Fit::Start;
    }
    Fit fit = Fit::InTitle;
    for (const QString& word : words) {
        if (!titleHas(jump, word)) {
            const bool elsewhere = kindNames[static_cast<int>(jump.kind)].startsWith(word, Qt::CaseInsensitive) ||
                                   jump.remark.startsWith(word, Qt::CaseInsensitive);
            fit = std::max(fit, elsewhere ? Fit::Elsewhere : Fit::None);
        }
    }
    return fit;
}

} // namespace

std::vector<Jump> closestTo(const QString& text, const std::vector<Jump>& all, size_t most)
{
    const QString wanted = text.simplified();
    const QStringList words = wanted.split(' ', Qt::SkipEmptyParts);
    std::vector<std::tuple<Fit, bool, qsizetype, Jump::Kind, size_t>> ranked;
    for (size_t i = 0; i < all.size(); ++i) {
        if (const Fit fit = fitOf(all[i], wanted, words); fit != Fit::None) {
            const bool partlyNamed = !words.contains(all[i].title, Qt::CaseInsensitive);
            ranked.emplace_back(fit, partlyNamed, -all[i].familiarity, all[i].kind, i);
        }
    }
    std::ranges::sort(ranked);
    std::vector<Jump> closest;
    QSet<QString> taken;
    for (const auto& [fit, partlyNamed, strangeness, kind, index] : ranked) {
        if (closest.size() < most && !taken.contains(all[index].key())) {
            taken.insert(all[index].key());
            closest.push_back(all[index]);
        }
    }
    return closest;
}

std::vector<Column<Jump>> jumpColumns()
{
    Column<Jump> name = textColumn<Jump>("Name", -20, &Jump::title);
    name.lead = [](const Jump& row) {
        return Lead{row.icon.isEmpty() ? kindIcons[static_cast<int>(row.kind)] : row.icon};
    };
    return {name,
            {.title = "Where",
             .width = -10,
             .cell = [](const Jump& row) { return Cell{row.remark, Tone::Muted, row.remark}; },
             .align = Qt::AlignRight},
            {"Kind", 12, [](const Jump& row) { return Cell{kindNames[static_cast<int>(row.kind)], Tone::Muted}; }}};
}

} // namespace topicscope
