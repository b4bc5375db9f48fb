"""One journey through the window's jobs, for ThreadSanitizer to watch. A race ends the program."""

import desktop


class Window(desktop.DesktopTest):
    def test_every_view_while_the_selection_changes(self):
        self.env["GSETTINGS_BACKEND"] = "memory"  # dconf has a thread of its own
        self.launch("--sample", "--jobs", 3)
        self.find_table("Sockets")
        views = self.find("Views", "list box")
        end = self.find("To", "text")
        for number in range(len(views)):
            # Nothing is waited for, so jobs overlap and are cancelled.
            views.querySelection().selectChild(number)
            end.queryEditableText().setTextContents(f"{1000 + number} ms")
            end.queryAction().doAction(0)

        self.show_view("Overview")
        self.enter("To", "500 ms")
        self.see("% of the run")
        self.wait(lambda: self.column("Sockets", "Socket") == ["0", "1"])


if __name__ == "__main__":
    desktop.main()
