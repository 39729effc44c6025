const app = require("express")();

app.get("/stations", async (request, response) => {
  response.json(await stations.all());
});

app.get("/stations/:id/bikes", async (request, response) => {
  response.json(await bikes.parkedAt(request.params.id));
});

app.post("/rides", async (request, response) => {
  response.status(201).json(await rides.start(request.rider, request.body.bike));
});

app.post("/rides/:id/finish", async (request, response) => {
  response.json(await rides.finish(request.params.id, request.body.dock));
});

app.delete("/riders/me", async (request, response) => {
  await riders.erase(request.rider);
  response.sendStatus(204);
});

function requireRider(request, response, next) {
  request.rider = sessions.get(request.headers.authorization);
  return request.rider ? next() : response.status(401).send("please sign in first");
}

function allowOrigins(request, response, next) {
  response.set("Access-Control-Allow-Origin", "*");
  next();
}

function logRequest(request, response, next) {
  console.log(request.method, request.url);
  next();
}
