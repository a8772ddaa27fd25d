# The Slack app for askbridge. Paste this under "Create New App", "From a manifest"
# at https://api.slack.com/apps. docs/channels/slack.md has the remaining steps.
display_information:
  name: askbridge
  description: Your agents' questions, answered from Slack
features:
  bot_user:
    display_name: askbridge
    always_online: false
  app_home:
    # These two let a person type in a direct message with the app.
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /askbridge
      description: See your agents and their questions
      usage_hint: agents | pending | history [words] | away [on | off] | cover [on | off] | help
oauth_config:
  scopes:
    bot:
      - chat:write # post and settle cards, and tell a person privately
      - commands # /askbridge
      - channels:history # thread replies in a public channel
      - groups:history # thread replies in a private channel
      - im:history # replies in a direct message
      - files:read # files and voice clips in a reply
      - files:write # an agent's files, and the full text of a long question
      - users:read # the name of who answered
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - message.channels
      - message.groups
      - message.im
