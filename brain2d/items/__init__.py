"""Items: tasks, events, what others owe, birthdays and list lines, and the notes that change them."""
