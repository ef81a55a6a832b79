import threading
from http.client import HTTPConnection

import pytest

from passflow.errors import PassflowError
from passflow.render.site.server import listen
from tests.helpers import write


def test_it_serves_loopback_under_its_own_name_only(tmp_path):
    with listen(write(tmp_path, {"index.html": "home"}), 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            address, port = server.server_address
            statuses = []
            for host in (f"localhost:{port}", "other.invalid"):
                connection = HTTPConnection(address, port)
                connection.request("GET", "/", headers={"Host": host})
                statuses.append(connection.getresponse().status)
                connection.close()
            with pytest.raises(PassflowError, match="--port"):
                listen(tmp_path, port)
        finally:
            server.shutdown()
            thread.join()
    assert (address, statuses) == ("127.0.0.1", [200, 403])
