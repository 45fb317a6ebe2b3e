#pragma once

#include "models/tables/row_table.h"
#include "widgets/shared/live_page.h"

class QPushButton;

namespace topicscope {

class AgeLabel;
class ChangeDialog;
class DataTable;

/// Lists, adds and deletes a cluster's ACLs.
class AclPage : public LivePage {
public:
    explicit AclPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    void add();
    void remove();
    void rereadAfter(ChangeDialog* dialog);

    RowTable<Acl>* m_rows;
    DataTable* m_table;
    QPushButton* m_add;
    AgeLabel* m_age;
};

} // namespace topicscope
