"""Ask a person from Python, through an askbridge server.

    import askbridge

    if askbridge.Client().ask("Deploy build 8412?", yes_no=True).approved:
        deploy()

A question that closes with no answer raises, so silence is never yes.
"""

from ._answer import Answer, Image
from ._client import Client
from ._errors import Canceled, Error, Expired, Interrupted, Refused, Unreachable
from ._file import File
from ._form import FormAnswer, FormQuestion, Option
from ._upload import Attachment
from ._wait import OpenWait

TurnMcpClient = Client
TurnMcpError = Error
TurnMcpTimeout = Expired
TurnMcpCanceled = Canceled
TurnMcpInterrupted = Interrupted

__all__ = [
    "Answer",
    "Attachment",
    "Canceled",
    "Client",
    "Error",
    "Expired",
    "File",
    "FormAnswer",
    "FormQuestion",
    "Image",
    "Interrupted",
    "OpenWait",
    "Option",
    "Refused",
    "TurnMcpCanceled",
    "TurnMcpClient",
    "TurnMcpError",
    "TurnMcpInterrupted",
    "TurnMcpTimeout",
    "Unreachable",
]
