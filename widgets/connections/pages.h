#pragma once

#include "models/workspace/workspace.h"
#include "widgets/connections/place.h"

#include <span>

class QWidget;

namespace topicscope {

class Favourites;

/// A page that has been built.
struct Page {
    QWidget* widget = nullptr;
    /// Navigates the page to a place. Empty for a page that has no places of its own.
    std::function<void(const Place&)> show;
    /// Fills in the subject and the tab that the page shows now. Empty for a page that has neither.
    std::function<void(Place&)> locate;
};

/// What a page's factory may ask of the view that holds the pages.
class PageHost {
public:
    virtual ~PageHost() = default;

    virtual Workspace& workspace() = 0;
    /// Of every open connection, this one included.
    virtual QList<Workspace*> openWorkspaces() = 0;
    virtual void go(const Place& place) = 0;
    /// Builds the page if this is its first use.
    virtual const Page& page(PageId id) = 0;
    virtual Favourites& favourites() = 0;
    virtual void showInternalTopics(bool shown) = 0;
};

/// One row of the table of pages.
struct PageKind {
    PageId id;
    /// Names the page in the window's settings, so it never changes.
    const char* key;
    /// Null for a page that the sidebar does not list.
    const char* section;
    /// Null for a page that is named after its subject, or by the back end.
    const char* title;
    /// What a newcomer finds there.
    const char* purpose;
    /// The name of a file in resources/icons, without the extension.
    const char* icon;
    bool (*available)(const Workspace&);
    Page (*build)(PageHost&);
    /// Null for a page whose shortcut is Ctrl and its number among such pages.
    const char* shortcut = nullptr;
};

/// In the order of the sidebar.
std::span<const PageKind> pageKinds();
const PageKind& pageKind(PageId id);
QString titleOf(const PageKind& kind, const Dialect& dialect);

} // namespace topicscope
