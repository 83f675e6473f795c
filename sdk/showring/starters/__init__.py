"""Working bots to start from, in a folder for each language."""

#: By language, the file that an author edits.
FILE_TO_EDIT = {
    "python": "bot.py",
    "cpp": "bot.cpp",
    "rust": "bot.rs",
    "go": "bot.go",
    "java": "Bot.java",
    "node": "bot.js",
}
