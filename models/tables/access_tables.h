#pragma once

#include "models/admin/permissions.h"
#include "models/cluster/quotas.h"
#include "models/cluster/users.h"
#include "models/tables/row_table.h"

namespace topicscope {

std::vector<Column<Acl>> aclColumns();
std::vector<Column<Permission>> permissionColumns();
std::vector<Column<ScramCredential>> credentialColumns();

/// One limit of one entity.
struct QuotaRow {
    /// As `QuotaEntity::name` gives it.
    QString entity;
    QString name;
    QString value;

    [[nodiscard]] QString key() const { return entity + ' ' + name; }
};

std::vector<QuotaRow> quotaRows(const std::map<QString, Configs>& quotas);
std::vector<Column<QuotaRow>> quotaColumns();

} // namespace topicscope
