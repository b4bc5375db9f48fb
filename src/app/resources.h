/* Where the templates, menus, style sheet and icons are in the program's resources. */
#pragma once

#define HR_RESOURCES "/io/github/headroom/Headroom"
#define HR_UI(name) HR_RESOURCES "/ui/" name ".ui"
