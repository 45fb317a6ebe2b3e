#pragma once

#include "models/workspace/workbench.h"

#include <QPushButton>

namespace topicscope {

/// A button whose menu lists the saved and the recent searches, or queries, and saves the present one.
class SearchMenu : public QPushButton {
    Q_OBJECT

public:
    enum class Of { Searches, Queries };

    /// `current` returns what is typed at that moment.
    SearchMenu(Workbench& workbench, Of sort, std::function<KeptSearch()> current);

    /// Puts what is typed at the top of the history.
    void remember();
    /// Such a search is left out of the recent ones.
    [[nodiscard]] bool mayShowMasked(const KeptSearch& search) const;

signals:
    void chosen(const KeptSearch& search);
    void failed(const Error& error);

private:
    void fillMenu();
    void askForName();
    void change(const std::function<void(WorkbenchSettings&)>& edit);
    [[nodiscard]] bool isOurs(const KeptSearch& search) const;

    Workbench& m_workbench;
    Of m_sort;
    std::function<KeptSearch()> m_current;
};

} // namespace topicscope
