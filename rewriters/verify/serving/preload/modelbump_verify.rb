# Loaded into each Ruby process under `modelbump verify`, since Net::HTTP reads only http_proxy, even for HTTPS.
ENV["http_proxy"] = ENV["HTTPS_PROXY"] if ENV["HTTPS_PROXY"]
