"""The port from an image's URL to its bytes.

A download becomes the decoded bytes, and a chat library's message becomes that library's upload. Whatever can read a
data URL, such as `fetch`, an `img` tag or a vision model, gets one. Each library is a row of the port's table.
"""
