<?xml version="1.0" encoding="utf-8"?>
<Markup>
  <Header><File IfcProject="0YvctVUKr0kugbFTf53O9L"><Filename>roof.ifc</Filename><Date>2026-03-01T12:00:00</Date></File></Header>
  <Topic Guid="{0A1B2C3D-0000-4000-8000-00000000000A}" TopicType="Clash">
    <ReferenceLink>https://example.org/17</ReferenceLink>
    <Title>Duct <![CDATA[<&>]]> beam</Title>
    <Priority>High</Priority>
    <Index>3</Index>
    <Labels>Heating</Labels>
    <Labels>Roof</Labels>
    <CreationDate>2026-03-02T09:00:00.1234567+01:00</CreationDate>
    <CreationAuthor>ana@example.org</CreationAuthor>
    <DueDate>2026-03-20T00:00:00+01:00</DueDate>
    <AssignedTo>ben@example.org</AssignedTo>
    <BimSnippet SnippetType="JSON"><Reference>wall.json</Reference><ReferenceSchema>https://example.org/s</ReferenceSchema></BimSnippet>
    <DocumentReferences><ReferencedDocument>../Spec.pdf</ReferencedDocument><Description>Spec</Description></DocumentReferences>
    <DocumentReferences isExternal="true"><ReferencedDocument>https://example.org/a</ReferencedDocument></DocumentReferences>
    <RelatedTopics Guid="0a1b2c3d-0000-4000-8000-00000000000b"/>
  </Topic>
  <Comment Guid="0a1b2c3d-0000-4000-8000-0000000000c2">
    <VerbalStatus>Closed</VerbalStatus><Date>2026-03-04T09:00:00Z</Date><Author>ben@example.org</Author><Comment>Done</Comment>
  </Comment>
  <Comment>
    <VerbalStatus>Open</VerbalStatus><Date>2026-03-03T09:00:00Z</Date><Author>ana@example.org</Author><Comment>Lower it</Comment>
    <Viewpoint Guid="0a1b2c3d-0000-4000-8000-0000000000d1"/>
  </Comment>
  <Viewpoints Guid="0a1b2c3d-0000-4000-8000-0000000000d1"><Viewpoint>viewpoint.bcfv</Viewpoint><Snapshot>snapshot.jpg</Snapshot></Viewpoints>
</Markup>
